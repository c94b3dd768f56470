//! Choosing vector instructions at run time.

use fearless_simd::Level;

/// The token that runs a kernel on the instruction set called `name`, if this CPU has it.
pub fn simd_level(name: &str) -> Option<Level> {
    Some(match name {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "avx512" => Level::Avx512(Level::new().as_avx512()?),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        "avx2" => Level::Avx2(Level::new().as_avx2()?),
        #[cfg(target_arch = "aarch64")]
        "neon" => Level::Neon(Level::new().as_neon()?),
        "baseline" => Level::baseline(),
        _ => return None,
    })
}
