//! Files, folders and archives, from their bytes to their records.

mod archives;
mod files;
mod layouts;
mod support;
