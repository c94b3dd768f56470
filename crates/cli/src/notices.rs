//! What is said of saved work.

use gridwave_base::{path_name, plural};
use gridwave_search::{Notice, Place};

use crate::session::Session;
use crate::words;

impl Session {
    /// Says what was resumed or saved since the last time. Each line is printed `through` the caller, who may have a bar.
    pub(crate) fn tell_of_saved_work(&self, through: impl Fn(&dyn Fn())) {
        self.store.take_notices().iter().for_each(|notice| through(&|| tell(self, notice)));
    }
}

pub(crate) fn tell(session: &Session, notice: &Notice) {
    match notice {
        // A journal is spoken of once, for all its cases.
        Notice::Resumed { from: Place::Journal, .. } => {}
        Notice::Resumed { garden, from, share } => {
            let share = words::percent_or_all(*share);
            let from = if *from == Place::Store { format!("the saved search of {garden}") } else { named(from) };
            session.say(format_args!("resuming from {from} at {share}"));
        }
        Notice::Proved { garden, from, flowers } => {
            let flowers = plural(*flowers as usize, "flower");
            session.say(format_args!("{garden} is already proved: taking its {flowers} from {}", named(from)));
        }
        Notice::TiesAreLeft { garden, share } => session.say(format_args!(
            "the placements of {garden} that equal its best are still to be searched, from {}",
            words::percent(*share)
        )),
        Notice::CrossCheck { garden } => {
            session.say(format_args!("the saved proof of {garden} is not by this engine, which does its own work"));
        }
        Notice::Saved { garden, to } => {
            session.say(format_args!("the search of {garden} is saved in {}: {}", named(to), session.how_to_resume()));
        }
        Notice::Unusable { garden, cause } => {
            session.warn(format_args!("a saved search of {garden} is not used, since {cause}"));
        }
        Notice::Forgotten { garden, time } => {
            let what =
                garden.as_ref().map_or("a search that has no name".into(), |name| format!("the search of {name}"));
            let took = if time.is_zero() {
                String::new()
            } else {
                format!(", which took {}", words::time(time.as_secs_f64()))
            };
            session.warn(format_args!("the state folder is full, so it forgets {what}{took}"));
        }
        Notice::CannotSave(path, error) => {
            session.warn(format_args!("cannot save the search in {}: {error}; it goes on", path_name(path)));
        }
        Notice::NoLocks(path) => {
            let name = path_name(path);
            session.warn(format_args!("the file system of {name} has no locks, so two runs on it are not kept apart"));
        }
        _ => {}
    }
}

fn named(place: &Place) -> String {
    match place {
        Place::File(path) => path_name(path),
        Place::Journal => "the journal".into(),
        _ => "the state folder".into(),
    }
}
