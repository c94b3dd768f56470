//! The files that a run is to replace. However it ends, it names those that it did not, or they would pass for its own.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard};

use gridwave_base::{locked, path_name, printable};

use crate::console;

pub(crate) struct EarlierOutputs {
    left: Mutex<Vec<String>>,
    are_all_left: Arc<AtomicBool>,
}

impl EarlierOutputs {
    /// Those of `paths` that have content. They are also named when a signal ends the program because it `exits_at_once`.
    pub(crate) fn among(paths: Vec<&Path>, exits_at_once: Arc<AtomicBool>) -> io::Result<Self> {
        // `/dev/stdout` may lead to a file, which is added to.
        let is_earlier = |path: &&Path| {
            !path.starts_with("/dev") && path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
        };
        let left: Vec<String> = paths.into_iter().filter(is_earlier).map(path_name).collect();
        let are_all_left = Arc::new(AtomicBool::new(true));
        if let Some(words) = in_words(&left) {
            let line = format!("warning: {}\n", printable(&words));
            gridwave_runtime::say_on_stop_signals(line, [exits_at_once, are_all_left.clone()])?;
        }
        Ok(Self { left: left.into(), are_all_left })
    }

    fn left(&self) -> MutexGuard<'_, Vec<String>> {
        locked(&self.left)
    }

    pub(crate) fn note_replaced(&self, name: &str) {
        self.are_all_left.store(false, SeqCst);
        self.left().retain(|left| left != name);
    }

    /// Even `--quiet` does not hide this.
    pub(crate) fn name_those_left(&self) {
        self.are_all_left.store(false, SeqCst);
        in_words(&self.left()).into_iter().for_each(console::warning);
    }
}

fn in_words(left: &[String]) -> Option<String> {
    match left {
        [] => None,
        [one] => Some(format!("{one} is left as it was: it is not from this run")),
        [others @ .., last] => {
            Some(format!("{} and {last} are left as they were: they are not from this run", others.join(", ")))
        }
    }
}
