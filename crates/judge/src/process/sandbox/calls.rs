//! The system calls that a confined program is refused: those that reach the network, other processes or the
//! properties of files, and those that leave something behind in the kernel.

use std::collections::BTreeMap;
use std::io;

use libc::c_long;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

/// Calls from this number up, which came after Linux 6.5, seem not to exist. So no newer call opens a way round the
/// list, and neither do those of the x32 interface.
const FIRST_UNKNOWN: u32 = 452;
/// Stands for the program's own process id, which is known only after the fork.
const OWN_ID: u32 = 0x7ead_beef;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network, and ways to make calls that a filter does not see.
    libc::SYS_socket, libc::SYS_connect, libc::SYS_bind, libc::SYS_io_uring_setup, libc::SYS_openat2,
    // What Landlock does not guard of a file, and taking the disk at a stroke.
    libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr,
    libc::SYS_truncate, libc::SYS_fallocate,
    // What outlives a process, or belongs to others.
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop,
    libc::SYS_semctl, libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl,
    libc::SYS_mq_open, libc::SYS_mq_unlink, libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
    libc::SYS_pidfd_send_signal, libc::SYS_setpriority, libc::SYS_ioprio_set,
    // A file that is on its way through a socket is held by no process.
    libc::SYS_sendmsg, libc::SYS_sendmmsg,
    // Leaving the group that is ended with it.
    libc::SYS_setsid, libc::SYS_setpgid, libc::SYS_unshare, libc::SYS_setns,
];
#[cfg(target_arch = "x86_64")]
const OLDER_FORMS: &[c_long] =
    &[libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown, libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_FORMS: &[c_long] = &[];

/// Calls whose first argument is a process, which must be the program itself.
#[rustfmt::skip]
const ON_A_PROCESS: &[c_long] = &[
    libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_prlimit64, libc::SYS_sched_setaffinity, libc::SYS_sched_setparam, libc::SYS_sched_setscheduler,
    libc::SYS_sched_setattr,
];

/// A comparison of the argument with this index.
type ArgumentTest = (u8, SeccompCmpOp, u32);

/// Each call that is refused only if all these tests hold.
fn conditional() -> Vec<(c_long, Vec<ArgumentTest>)> {
    let mut rules: Vec<_> = ON_A_PROCESS.iter().map(|&call| (call, vec![(0, Ne, 0), (0, Ne, OWN_ID)])).collect();
    // A file that is opened only for reading can be emptied, and Landlock knows that only from Linux 6.2.
    let emptying = |flags: u8| {
        [0, libc::O_ACCMODE].map(|mode| {
            vec![(flags, MaskedEq((libc::O_TRUNC | libc::O_ACCMODE) as u64), (libc::O_TRUNC | mode) as u32)]
        })
    };
    rules.extend(emptying(2).map(|tests| (libc::SYS_openat, tests)));
    #[cfg(target_arch = "x86_64")]
    rules.extend(emptying(1).map(|tests| (libc::SYS_open, tests)));
    // All that it starts must stay below it, and share the files of its process, or they could not be counted.
    let starting = |mask: i32, flags: i32| (libc::SYS_clone, vec![(0, MaskedEq(mask as u64), flags as u32)]);
    rules.extend([libc::CLONE_PARENT, libc::CLONE_NEWUSER].map(|flag| starting(flag, flag)));
    rules.push(starting(libc::CLONE_THREAD | libc::CLONE_FILES, libc::CLONE_THREAD));
    let of_terminals =
        [libc::TCGETS, libc::TCGETS2, libc::TIOCGWINSZ, libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX];
    let (set_owner, set_owner_ex) = (8, 15);
    rules.extend([
        // Each file system has requests of its own that change a file.
        (libc::SYS_ioctl, of_terminals.map(|request| (1, Ne, request as u32)).into()),
        // The owner of a file descriptor gets signals.
        (libc::SYS_fcntl, vec![(1, Eq, set_owner)]),
        (libc::SYS_fcntl, vec![(1, Eq, set_owner_ex)]),
        // A socket for datagrams can send to any address, even as one of a pair.
        (libc::SYS_socketpair, vec![(0, Ne, libc::AF_UNIX as u32)]),
        (libc::SYS_socketpair, vec![(1, MaskedEq(2), 2)]),
        // These would hide what the program uses.
        (libc::SYS_prctl, vec![(0, Eq, libc::PR_SET_DUMPABLE as u32)]),
        (libc::SYS_prctl, vec![(0, Eq, libc::PR_SET_CHILD_SUBREAPER as u32)]),
        (libc::SYS_close_range, vec![(2, MaskedEq(libc::CLOSE_RANGE_UNSHARE.into()), libc::CLOSE_RANGE_UNSHARE)]),
    ]);
    rules
}

/// The compiled list.
#[derive(Clone, Debug)]
pub(super) struct Filter(BpfProgram);

impl Filter {
    pub(super) fn new() -> Option<Self> {
        let mut rules: BTreeMap<i64, Vec<SeccompRule>> =
            REFUSED.iter().chain(OLDER_FORMS).map(|&call| (call, Vec::new())).collect();
        for (call, tests) in conditional() {
            let condition = |(index, test, value): ArgumentTest| {
                SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value.into())
            };
            let conditions = tests.into_iter().map(condition).collect::<Result<_, _>>().ok()?;
            rules.entry(call).or_default().push(SeccompRule::new(conditions).ok()?);
        }
        let (refuse, processor) = (SeccompAction::Errno(libc::EPERM as u32), std::env::consts::ARCH.try_into().ok()?);
        let listed =
            BpfProgram::try_from(SeccompFilter::new(rules, SeccompAction::Allow, refuse, processor).ok()?).ok()?;
        let step = |code: u32, jt, jf, k| sock_filter { code: code as u16, jt, jf, k };
        let unknown = [
            step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0, 0),
            // A filter cannot see the flags of `clone3`. Where that is missing, the C library uses `clone`.
            step(libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K, 1, 0, libc::SYS_clone3 as u32),
            step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 0, 1, FIRST_UNKNOWN),
            step(libc::BPF_RET | libc::BPF_K, 0, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
        ];
        Some(Self(unknown.into_iter().chain(listed).collect()))
    }

    /// Applies it to this process, without allocating.
    pub(super) fn apply(&mut self) -> io::Result<()> {
        self.0.iter_mut().filter(|step| step.k == OWN_ID).for_each(|step| step.k = std::process::id());
        seccompiler::apply_filter(&self.0).map_err(|_| io::Error::last_os_error())
    }
}
