#include "utests/cli/cruller.h"

/* The programs of the system do not free all that they allocate. */
#define FOREIGN "ASAN_OPTIONS=detect_leaks=0 "

TEST(the_status_is_that_of_the_command)
{
    ck_assert_int_eq(shell(FOREIGN CRULLER " sim -- sh -c 'exit 42'").status, 42);
    ck_assert_str_eq(SUCCEEDS(FOREIGN CRULLER " sim -d skl printf '%%s ' -d --help"), "-d --help ");
    assert_fails(127, "cannot run 'no-such-program'", CRULLER " sim -- no-such-program");
    assert_fails(2, "give a command", CRULLER " sim --");
}

TEST(our_driver_is_the_only_platform_and_answers_every_query)
{
    const char *platforms = SUCCEEDS(FOREIGN CRULLER " sim -- clinfo -l");

    ck_assert_str_eq(platforms, "Platform #0: Cruller\n `-- Device #0: Intel(R) HD Graphics 530\n");
    ck_assert_str_eq(SUCCEEDS(FOREIGN CRULLER " sim -- clinfo >all && ! grep ': error \\|size mismatch' all"),
                     "");
}

TEST(an_icd_file_names_the_driver)
{
    write_text_file("none.icd", "libnone.so\n");
    ck_assert_str_eq(SUCCEEDS(FOREIGN CRULLER " sim --icd none.icd -- clinfo -l"), "");
    SUCCEEDS(FOREIGN CRULLER " sim --icd '" BINARY_DIR
                             "/etc/OpenCL/vendors/cruller.icd' -- clinfo -l | grep Cruller");
    assert_fails(1, "cannot read 'absent.icd'", CRULLER " sim --icd absent.icd -- true");
}

TEST(the_simulated_gpu_is_listed_and_passes_the_self_test)
{
    SUCCEEDS(CRULLER " sim -- " CRULLER " devices | grep 'HD Graphics 530.*simulated'");
    SUCCEEDS("CRULLER_CACHE_MIB=0 " CRULLER " sim -- " CRULLER " selftest");
}

TEST(an_installation_works_under_any_prefix_and_after_a_move)
{
    SUCCEEDS("'" CMAKE_COMMAND "' --install '" BINARY_DIR "' --prefix 'my prefix'");
    SUCCEEDS("test -f \"$(cat 'my prefix/etc/OpenCL/vendors/cruller.icd')\"");
    SUCCEEDS("mv 'my prefix' 'new place' && ln -s 'new place/bin/cruller' link");
    ck_assert_str_eq(SUCCEEDS("./link run -d skl " KERNEL("saxpy") " 1,print 2 3"), "y: 7\n");
    SUCCEEDS("CRULLER_CACHE_MIB=0 ./link sim -- ./link selftest");
}
