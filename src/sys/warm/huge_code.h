/* Makes a large program cheaper to fork.
 *
 * A child inherits no mappings of file pages, so it faults its code in again and unmaps it at
 * exit, page by page. A copy of that code in huge pages is inherited in one step. */
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif
#define HUGE_PAGE ((uintptr_t)2 << 20)

static uintptr_t round_down(uintptr_t address, uintptr_t unit) { return address & -unit; }
static uintptr_t round_up(uintptr_t address, uintptr_t unit) { return (address + unit - 1) & -unit; }

/* Whatever fails, the code stays where it was. */
static void replace_with_huge_copy(uintptr_t start, size_t length) {
    char *room = mmap(NULL, length + HUGE_PAGE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) return;
    char *copy = (char *)round_up((uintptr_t)room, HUGE_PAGE);
    madvise(copy, length, MADV_HUGEPAGE);
    memcpy(copy, (void *)start, length);
    /* Unlike the advice above, this tells whether the pages are huge. */
    if (madvise(copy, length, MADV_COLLAPSE) == 0 &&
        mprotect(copy, length, PROT_READ | PROT_EXEC) == 0)
        mremap(copy, length, length, MREMAP_MAYMOVE | MREMAP_FIXED, start);
    munmap(room, length + HUGE_PAGE);
}

/* Moves the whole huge pages among the read-only segments that a loaded file begins with. */
static int move_if_it_holds(struct dl_phdr_info *file, size_t size, void *function) {
    uintptr_t page = getpagesize(), start = 0, end = 0;
    (void)size;
    for (int index = 0; index < file->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[index];
        uintptr_t address = file->dlpi_addr + segment->p_vaddr;
        if (segment->p_type != PT_LOAD) continue;
        if (!start) start = end = round_down(address, page);
        if ((segment->p_flags & (PF_R | PF_W)) != PF_R || round_down(address, page) > end) break;
        end = round_up(address + segment->p_memsz, page);
    }
    if ((uintptr_t)function < start || (uintptr_t)function >= end) return 0;
    start = round_up(start, HUGE_PAGE);
    end = round_down(end, HUGE_PAGE);
    if (start < end) replace_with_huge_copy(start, end - start);
    return 1;
}

static void move_code_to_huge_pages(uintptr_t function) {
    dl_iterate_phdr(move_if_it_holds, (void *)function);
}
