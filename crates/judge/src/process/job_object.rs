//! A Windows job object: it holds a program and all that this starts. All of the `unsafe` for Windows is here.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{FILETIME, HANDLE};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetProcessTimes};

use super::Usage;

// The standard library does not give the handle of a child's first thread.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// Its processes end when it is dropped, or when gridwave is killed.
pub(super) struct JobObject(OwnedHandle);

impl JobObject {
    /// Starts `command` in a new job, before it can start anything outside. Ctrl-C does not reach it.
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        // SAFETY: both arguments may be null, and the handle that comes back is null or ours alone.
        let handle = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = Self(handle.try_into().map_err(|_| io::Error::last_os_error())?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let mut child = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: both handles are open, and the pointer and the size are those of `limits`, which is of that class.
        let is_running = unsafe {
            SetInformationJobObject(
                job.0.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            ) != 0
                && AssignProcessToJobObject(job.0.as_raw_handle(), child.as_raw_handle()) != 0
                && NtResumeProcess(child.as_raw_handle()) >= 0
        };
        if !is_running {
            let error = io::Error::last_os_error();
            return child.kill().and(Err(error));
        }
        Ok((job, child))
    }

    /// What its processes have used. Of `child` alone, the resident memory is known; of several, what they have committed.
    pub(super) fn usage(&self, child: &Child) -> Usage {
        let (mut memory, [mut start, mut end, mut kernel, mut user]) =
            (PROCESS_MEMORY_COUNTERS::default(), [FILETIME::default(); 4]);
        // SAFETY: each class goes with its type. The handle is open, and each pointer is to a live value of the
        // type and size that is asked for. On failure they stay 0.
        let (totals, limits) = unsafe {
            K32GetProcessMemoryInfo(child.as_raw_handle(), &mut memory, size_of_val(&memory) as u32);
            GetProcessTimes(child.as_raw_handle(), &mut start, &mut end, &mut kernel, &mut user);
            (
                self.query::<JOBOBJECT_BASIC_ACCOUNTING_INFORMATION>(JobObjectBasicAccountingInformation),
                self.query::<JOBOBJECT_EXTENDED_LIMIT_INFORMATION>(JobObjectExtendedLimitInformation),
            )
        };
        let ticks = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
        let ticks = (ticks(kernel) + ticks(user)).max((totals.TotalKernelTime + totals.TotalUserTime) as u64);
        let bytes = memory.PeakWorkingSetSize.max(if totals.TotalProcesses > 1 { limits.PeakJobMemoryUsed } else { 0 });
        Usage { cpu: Duration::from_nanos(100 * ticks), held_up: Duration::ZERO, resident_kb: bytes as u64 >> 10 }
    }

    /// # Safety
    /// `T` must be the plain structure that goes with `class`.
    unsafe fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> T {
        let mut value = T::default();
        // SAFETY: the handle is open, and the pointer and the size are those of `value`.
        unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                class,
                (&raw mut value).cast(),
                size_of::<T>() as u32,
                null_mut(),
            )
        };
        value
    }
}

impl Drop for JobObject {
    fn drop(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}
