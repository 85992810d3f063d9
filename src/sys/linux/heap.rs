//! The harness's own memory.

/// Makes glibc hand large blocks back to the kernel as soon as they are freed. Left to itself, it
/// starts keeping them after the first, and a run of floods then adds up to twice what is in use.
pub fn release_large_blocks() {
    #[cfg(target_env = "gnu")]
    // SAFETY: this only sets a threshold of the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
    }
}
