//! Only Linux has a sandbox.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub(crate) enum Sandbox {}

pub(crate) enum Confinement {}

impl Sandbox {
    pub(crate) fn new(_: Vec<PathBuf>) -> Result<Self, &'static str> {
        Err("this is not Linux")
    }

    pub(crate) fn readable(&self, _: &[PathBuf]) -> Vec<PathBuf> {
        match *self {}
    }

    pub(crate) fn confinement<'p>(&self, _: impl IntoIterator<Item = &'p Path>, _: &Path) -> io::Result<Confinement> {
        match *self {}
    }
}

#[cfg(unix)]
impl Confinement {
    pub(crate) fn enter(self) -> io::Result<()> {
        match self {}
    }
}
