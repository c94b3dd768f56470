//! Zeroed memory for the passes. Faulting it in a small page at a time takes a quarter of the time for a
//! large lake, so on Linux it comes in huge pages, and a thread keeps one for its next lake.

/// Calls `work` with so many zero `words`.
pub(super) fn with_zeros<T>(words: usize, work: impl FnOnce(&mut [u64]) -> T) -> T {
    #[cfg(target_os = "linux")]
    {
        use memmap2::{Advice, MmapMut};

        const HUGE_PAGE: usize = 2 << 20;
        thread_local!(static KEPT: std::cell::Cell<Option<MmapMut>> = const { std::cell::Cell::new(None) });

        let bytes = words * size_of::<u64>();
        let kept = (HUGE_PAGE / 4..=HUGE_PAGE).contains(&bytes).then(|| KEPT.take()).flatten();
        let is_used = kept.is_some();
        // A kernel that declines huge pages gives small ones, which is only slower.
        let fresh = || {
            MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE)
                .inspect(|map| _ = map.advise(Advice::HugePage))
                .ok()
        };
        // Clearing a huge page takes as long as faulting in an eighth of one.
        if bytes >= HUGE_PAGE / 4
            && let Some(mut map) = kept.or_else(fresh)
        {
            let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
            let room = &mut map[start..start + bytes];
            if is_used {
                room.fill(0);
            }
            let result = work(bytemuck::cast_slice_mut(room));
            KEPT.set(Some(map).filter(|_| bytes <= HUGE_PAGE));
            return result;
        }
    }
    work(&mut vec![0; words])
}
