/* The application's memory (CL_MEM_USE_HOST_PTR) may be read-only: a constant, or a mapped file. The GPU
 * then works on a copy, which can never be written back. */
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "hw/commands.h"
#include "runtime/memory/memory.h"

/* The kernel ORs zero into the dword, atomically, and reports a fault instead of raising it. */
static bool is_page_writable(uintptr_t address)
{
    uint32_t no_waiters = 0;
    uintptr_t dword = address & -sizeof(uint32_t);

    return syscall(SYS_futex, &no_waiters, FUTEX_WAKE_OP_PRIVATE, 0, NULL, dword,
                   FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_LT, 0)) >= 0;
}

/* The application need not have memory for the padding after an image's last row. */
static size_t host_bytes(cl_mem mem)
{
    if (!mem_is_image(mem))
        return mem->size;

    struct extent size = whole_image(mem);
    return (size.z - 1) * mem->mirror.slice_pitch + (size.y - 1) * mem->mirror.row_pitch + size.x;
}

bool mem_has_read_only_host(cl_mem mem)
{
    if (!mem->host_ptr || mem->host_ptr == mem_host_pointer(mem))
        return false;

    /* Trying every page is slow, so after the first time one page stands for all. */
    uintptr_t start = (uintptr_t)mem->host_ptr;
    uintptr_t end = start + (mem->is_host_writable ? 1 : host_bytes(mem));
    for (uintptr_t address = start; address < end; address = align_up(address + 1, GEN_PAGE_BYTES))
        if (!is_page_writable(address))
            return true;
    mem->is_host_writable = true;
    return false;
}

static cl_mem owner_of_storage(cl_mem mem)
{
    while (mem->parent)
        mem = mem->parent;
    return mem;
}

void mem_note_write(cl_mem mem)
{
    if (mem && (mem->host_ptr || mem->sharing))
        owner_of_storage(mem)->was_written = true;
}

bool mem_was_written(cl_mem mem)
{
    return owner_of_storage(mem)->was_written;
}
