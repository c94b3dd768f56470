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

/// Runs `$body`, compiled for the instructions of `$level`, with `$simd` as their token.
///
/// The macro of `fearless_simd` would also build a copy for SSE4.2, which [`simd_level`] never gives.
#[macro_export]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $body:expr) => {
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx512(token) => $crate::dispatch!(@with token, $simd => $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx2(token) => $crate::dispatch!(@with token, $simd => $body),
            _ => $crate::dispatch!(@with $crate::baseline(), $simd => $body),
        }
    };
    (@with $token:expr, $simd:pat => $body:expr) => {{
        let token = $token;
        let $simd = token;
        fearless_simd::Simd::vectorize(token, #[inline(always)] || $body)
    }};
}

/// The token for the instructions that every CPU of this architecture has.
#[inline(always)]
pub fn baseline() -> impl fearless_simd::Simd {
    #[cfg(target_arch = "x86_64")]
    return Level::baseline().as_sse2().expect("every x86-64 CPU has SSE2");
    #[cfg(target_arch = "aarch64")]
    return Level::baseline().as_neon().expect("every AArch64 CPU has Neon");
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    fearless_simd::Fallback::new()
}
