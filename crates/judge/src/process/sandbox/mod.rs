//! Confining a source on Linux. Landlock decides which files it may open, a filter of system calls shuts every other way
//! out, and it keeps no capability of root's. None of that needs a privilege, or a kernel newer than 5.13.
//!
//! A source gets its three standard streams, and no other open file of gridwave's. Under root, it can read in `/etc` and
//! `/usr/local` only what every user may.

mod calls;

use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, path_beneath_rules,
};
use rustix::process::geteuid;
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use walkdir::{DirEntry, WalkDir};

use calls::Filter;

/// The newest that is asked for. What an older kernel's Landlock lacks, the filter refuses.
const NEWEST: ABI = ABI::V10;
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /etc /nix/store /proc /sys/devices/system/cpu /sys/fs/cgroup \
    /sys/kernel/mm /dev/random /dev/urandom /dev/zero";
/// Where a machine has files of its own. The rest of the system comes from public packages.
const LOCAL: [&str; 3] = ["/etc", "/usr/etc", "/usr/local"];

#[derive(Debug)]
pub(crate) struct Sandbox {
    /// Real paths that must not be read, even where they lie among the system's or a compiler's files.
    secrets: Vec<PathBuf>,
    filter: Filter,
}

/// The rules for one process.
pub(crate) struct Confinement {
    files: RulesetCreated,
    filter: Filter,
}

/// What not every user may read or enter, below `folder`.
fn private_files(folder: &str) -> impl Iterator<Item = PathBuf> {
    let is_private = |file: Metadata| file.mode() & if file.is_dir() { libc::S_IXOTH } else { libc::S_IROTH } == 0;
    let entries = Path::new(folder).canonicalize().into_iter().flat_map(WalkDir::new).flatten();
    entries.filter(move |entry| entry.metadata().is_ok_and(is_private)).map(DirEntry::into_path)
}

impl Sandbox {
    /// A sandbox, or why there can be none.
    pub(crate) fn new(mut secrets: Vec<PathBuf>) -> Result<Self, &'static str> {
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        strict
            .handle_access(AccessFs::from_all(ABI::V1))
            .and_then(Ruleset::create)
            .map_err(|_| "this kernel has no Landlock")?;
        // Even with no capability, root owns its files. Another user could not run a compiler in root's home.
        secrets.extend(LOCAL.into_iter().filter(|_| geteuid().is_root()).flat_map(private_files));
        Ok(Self { secrets, filter: Filter::new().ok_or("there is no filter of system calls for this processor")? })
    }

    /// The system's files and those of a toolchain's `homes`, but for the secrets.
    pub(crate) fn readable(&self, homes: &[PathBuf]) -> Vec<PathBuf> {
        let all = SYSTEM.split_whitespace().map(Path::new).chain(homes.iter().map(PathBuf::as_path));
        let mut ahead: Vec<PathBuf> = all.flat_map(Path::canonicalize).collect();
        let mut readable = Vec::new();
        while let Some(path) = ahead.pop() {
            if !self.secrets.iter().any(|secret| secret.starts_with(&path)) {
                readable.push(path);
            } else if !self.secrets.contains(&path) {
                // A rule covers all below it, so the way to a secret is opened only to its sides.
                let entries = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
                ahead.extend(entries.filter(|entry| !entry.is_symlink()));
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
            let ruleset = Ruleset::default().handle_access(AccessFs::from_all(NEWEST))?.create()?;
            let ruleset = ruleset.add_rules(path_beneath_rules(readable, AccessFs::from_read(NEWEST)))?;
            ruleset.add_rules(path_beneath_rules([own, Path::new("/dev/null")], writing))
        };
        let files = rules().map_err(|error| io::Error::other(format!("cannot confine it: {error}")))?;
        Ok(Confinement { files, filter: self.filter.clone() })
    }
}

impl Confinement {
    /// Confines this process for good. It makes only system calls, so it may run between fork and exec.
    pub(crate) fn enter(self) -> io::Result<()> {
        // Freeing it would take the allocator's lock.
        let mut filter = std::mem::ManuallyDrop::new(self.filter);
        // Landlock forbids new privileges, so not even root gets them back by starting a program.
        let none = CapabilitySet::empty();
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        self.files.restrict_self().map_err(|_| io::Error::last_os_error())?;
        filter.apply()
    }
}
