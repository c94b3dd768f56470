//! Zeroed memory for the passes. Faulting it in a small page at a time takes a quarter of the time for a
//! large lake, so on Linux it comes in huge pages.

/// Calls `work` with so many zero `words`.
pub(super) fn with_zeros<T>(words: usize, work: impl FnOnce(&mut [u64]) -> T) -> T {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let bytes = words * size_of::<u64>();
        // Clearing a huge page takes as long as faulting in an eighth of one.
        if bytes >= HUGE_PAGE / 4
            && let Ok(mut map) = memmap2::MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE)
        {
            // A kernel that declines gives small pages, which is only slower.
            let _ = map.advise(memmap2::Advice::HugePage);
            let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
            return work(bytemuck::cast_slice_mut(&mut map[start..start + bytes]));
        }
    }
    work(&mut vec![0; words])
}
