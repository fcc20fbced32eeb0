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

#ifndef __SANITIZE_ADDRESS__ /* It refuses the RTLD_DEEPBIND of Intel's driver. */
#define ON_INTEL FOREIGN CRULLER " sim --icd intel.icd -- " CRULLER

TEST(run_uses_the_named_driver)
{
    SUCCEEDS("mkdir 'my kernels' && echo '#define SEVEN 7' >'my kernels/seven.h'");
    write_text_file("my kernels/k.cl", "#include \"seven.h\"\n"
                                       "kernel void k(global int *out) {\n"
                                       "#ifdef cl_intel_device_side_avc_motion_estimation\n"
                                       "    *out = SEVEN * (SUM);\n"
                                       "#endif\n"
                                       "}\n");
    ck_assert_str_eq(SUCCEEDS(ON_INTEL " run '-DSUM=1 + 2' 'my kernels/k.cl' 0,print"), "out: 21\n");
    ck_assert_str_eq(SUCCEEDS(CRULLER_RUN "'my kernels/k.cl' 0,print"), "out: 0\n");
    assert_fails(1, "give it the source", CRULLER " compile 'my kernels/k.cl' && " ON_INTEL " run k.bin 0");
}
#endif

TEST(no_command_takes_cruller_in_place_of_the_named_driver)
{
    write_text_file("none.icd", "libnone.so\n");
    assert_fails(1, "could not load the driver of",
                 CRULLER " sim --icd none.icd -- " CRULLER " run -d glk " KERNEL("saxpy") " 1 2 3");
    assert_fails(1, "--icd has named", CRULLER " sim --icd none.icd -- " CRULLER " profile -- true");
    assert_fails(1, "--icd has named", CRULLER " sim --icd none.icd -- " CRULLER " selftest");
    assert_fails(1, "--icd has named", CRULLER " sim --icd none.icd -- " CRULLER " devices");
    SUCCEEDS(CRULLER " sim --icd '" BINARY_DIR "/etc/OpenCL/vendors/cruller.icd' -- " CRULLER " devices");
}

TEST(run_takes_its_own_chip_inside_another_simulator)
{
    write_text_file("k.cl", "kernel void k(global int *out) {\n#ifdef cl_khr_fp64\n*out = 1;\n#endif\n}\n");
    ck_assert_str_eq(SUCCEEDS(CRULLER " sim -d skl -- " CRULLER " run -d icl k.cl 0,print"), "out: 0\n");
    ck_assert_str_eq(SUCCEEDS(CRULLER " sim -d icl -- " CRULLER " run -d skl k.cl 0,print"), "out: 1\n");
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
