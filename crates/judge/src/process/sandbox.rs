//! Confining a source with the kernel's Landlock. `docs/checking-your-program.md` says what that stops.

#[cfg(target_os = "linux")]
pub(crate) use linux::{Confinement, Sandbox};
#[cfg(not(target_os = "linux"))]
pub(crate) use other::{Confinement, Sandbox};

#[cfg(target_os = "linux")]
mod linux {
    use std::io;
    use std::path::{Path, PathBuf};

    use landlock::{
        ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
        RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
    };

    /// The newest that is asked for. An older kernel enforces what it knows.
    const NEWEST: ABI = ABI::V10;
    const SYSTEM: [&str; 15] = [
        "/usr",
        "/bin",
        "/sbin",
        "/lib",
        "/lib32",
        "/lib64",
        "/etc",
        "/nix/store",
        "/proc",
        "/sys/devices/system/cpu",
        "/sys/fs/cgroup",
        "/sys/kernel/mm",
        "/dev/random",
        "/dev/urandom",
        "/dev/zero",
    ];

    #[derive(Debug)]
    pub(crate) struct Sandbox {
        /// Real paths that must not be read, even where they lie among the system's or a compiler's files.
        secrets: Vec<PathBuf>,
    }

    /// The rules for one process.
    pub(crate) struct Confinement(RulesetCreated);

    impl Sandbox {
        /// A sandbox, if the kernel has any, and what it lacks.
        pub(crate) fn new(secrets: Vec<PathBuf>) -> (Option<Self>, Option<&'static str>) {
            let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
            if strict().handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_err() {
                return (
                    None,
                    Some("this kernel has no Landlock, so sources are not confined: run only code that you trust"),
                );
            }
            let lack = strict().handle_access(AccessNet::from_all(ABI::V4)).is_err();
            (
                Some(Self { secrets }),
                lack.then_some("this kernel's Landlock is older than Linux 6.7, so sources can still use the network"),
            )
        }

        /// The system's files and those of a toolchain's `homes`, but for the secrets.
        pub(crate) fn readable(&self, homes: &[PathBuf]) -> Vec<PathBuf> {
            let mut ahead: Vec<PathBuf> = SYSTEM
                .iter()
                .map(Path::new)
                .chain(homes.iter().map(PathBuf::as_path))
                .flat_map(Path::canonicalize)
                .collect();
            let mut readable = Vec::new();
            while let Some(path) = ahead.pop() {
                if !self.secrets.iter().any(|secret| secret.starts_with(&path)) {
                    readable.push(path);
                } else if !self.secrets.contains(&path) {
                    // A rule covers all below it, so the way to a secret is opened only to its sides.
                    let entries = path.read_dir().into_iter().flatten().flatten();
                    ahead.extend(
                        entries
                            .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
                            .map(|entry| entry.path()),
                    );
                }
            }
            readable.sort();
            readable.dedup_by(|later, kept| later.starts_with(kept));
            readable
        }

        /// Rules for a process that may read `readable`, and write only in `own`.
        pub(crate) fn confinement<'p>(
            &self,
            readable: impl IntoIterator<Item = &'p Path>,
            own: &Path,
        ) -> io::Result<Confinement> {
            // A device file of its own would let root at the whole disk.
            let writing = AccessFs::from_all(NEWEST) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
            let rules = || -> Result<RulesetCreated, RulesetError> {
                let ruleset = Ruleset::default()
                    .handle_access(AccessFs::from_all(NEWEST))?
                    .handle_access(AccessNet::from_all(NEWEST))?;
                let ruleset = ruleset.scope(Scope::from_all(NEWEST))?.create()?;
                let ruleset = ruleset.add_rules(path_beneath_rules(readable, AccessFs::from_read(NEWEST)))?;
                ruleset.add_rules(path_beneath_rules([own, Path::new("/dev/null")], writing))
            };
            rules().map(Confinement).map_err(|error| io::Error::other(format!("cannot confine it: {error}")))
        }
    }

    impl Confinement {
        /// Confines this process for good. It makes only system calls, so it may run between fork and exec.
        pub(crate) fn enter(self) -> io::Result<()> {
            self.0.restrict_self().map(drop).map_err(|_| io::Error::last_os_error())
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod other {
    use std::io;
    use std::path::{Path, PathBuf};

    #[derive(Debug)]
    pub(crate) enum Sandbox {}

    pub(crate) enum Confinement {}

    impl Sandbox {
        pub(crate) fn new(_: Vec<PathBuf>) -> (Option<Self>, Option<&'static str>) {
            (None, Some("sources are confined only on Linux: run only code that you trust"))
        }

        pub(crate) fn readable(&self, _: &[PathBuf]) -> Vec<PathBuf> {
            match *self {}
        }

        pub(crate) fn confinement<'p>(
            &self,
            _: impl IntoIterator<Item = &'p Path>,
            _: &Path,
        ) -> io::Result<Confinement> {
            match *self {}
        }
    }

    #[cfg(unix)]
    impl Confinement {
        pub(crate) fn enter(self) -> io::Result<()> {
            match self {}
        }
    }
}
