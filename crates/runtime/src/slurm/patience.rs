//! How long to bear with a cluster whose workers fail or do not start.

use std::collections::HashMap;
use std::time::Duration;

/// Workers that fail in a row in one slot, with no result between them, before it counts as failing.
pub(crate) const ATTEMPTS: u32 = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
/// How long every slot may be failing: on a cluster that has worked or says that it will, and on any other.
const PATIENCE: [Duration; 2] = [Duration::from_secs(15 * 60), Duration::from_secs(30)];
const REPEAT_AFTER: Duration = Duration::from_secs(60);

/// What Slurm says of a request that no waiting can mend, in lower case.
const MISTAKES: [&str; 11] = [
    "invalid",
    "violates accounting/qos policy",
    "unrecognized option",
    "mutually exclusive",
    "execve()",
    "permission denied",
    "node configuration is not available",
    "more processors requested",
    "can not be satisfied",
    "could not establish a configuration source",
    "no partition specified",
];
/// What it says of an outage, which counts over the above. A credential is invalid while one node's clock or key is
/// wrong. All violations of a policy have one message, and only its reason, such as `QOSMaxSubmitJobPerUserLimit`, shows
/// that a full queue will pass.
const OUTAGES: [&str; 8] =
    ["drain", "unable to contact", "timed out", "temporarily", "are busy", "submitjob", "preempt", "credential"];

fn mentions(words: &str, any: &[&str]) -> bool {
    let words = words.to_lowercase();
    any.iter().any(|one| words.contains(one))
}

/// The wait before the next worker, in a slot where so many have failed in a row, the last with these `words`.
/// There is none if trying again is of no use.
pub(crate) fn pause(failures: u32, words: &str) -> Option<Duration> {
    let is_hopeless = failures >= ATTEMPTS && mentions(words, &MISTAKES) && !mentions(words, &OUTAGES);
    (!is_hopeless).then(|| (Duration::from_millis(125) * (1 << failures.min(10))).min(LONGEST_PAUSE))
}

/// The course of a cluster's troubles.
#[derive(Debug, Default)]
pub(crate) struct Troubles {
    /// The first loss since the last result.
    since: Option<Duration>,
    may_recover: bool,
    /// When each kind of trouble was last told of.
    told: HashMap<String, Duration>,
}

impl Troubles {
    pub(crate) fn note_result(&mut self) {
        (self.since, self.may_recover) = (None, true);
    }

    /// Notes a lost worker, and says how long there has been no result, if that is too long.
    pub(crate) fn note_loss(&mut self, words: &str, now: Duration) -> Option<Duration> {
        self.may_recover |= mentions(words, &OUTAGES);
        Some(now - *self.since.get_or_insert(now)).filter(|&lasted| lasted > PATIENCE[usize::from(!self.may_recover)])
    }

    /// Whether `words` are worth telling: a hundred workers fail alike, but for their numbers.
    pub(crate) fn are_news(&mut self, words: &str, now: Duration) -> bool {
        self.told.retain(|_, &mut told| now - told < REPEAT_AFTER);
        let kind = words.replace(|char: char| char.is_ascii_digit(), "");
        !self.told.contains_key(&kind) && self.told.insert(kind, now).is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DRAINED: &str = "Unable to allocate resources: Required partition not available (inactive or drain)";

    #[test]
    fn an_outage_is_borne_for_minutes_and_a_mistake_is_not() {
        let gives_up = |words, has_worked, seconds| {
            let mut troubles = Troubles::default();
            if has_worked {
                troubles.note_result();
            }
            troubles.note_loss(words, Duration::ZERO);
            troubles.note_loss(words, Duration::from_secs(seconds)).is_some()
        };
        assert!(!gives_up(DRAINED, false, 600) && !gives_up("odd", true, 600) && !gives_up("odd", false, 20));
        assert!(gives_up(DRAINED, true, 1000) && gives_up("odd", false, 40));
        assert_eq!(
            [1, 2, 3, 99].map(|failures| pause(failures, DRAINED).unwrap().as_millis()),
            [250, 500, 1000, 15_000]
        );
        assert_eq!([2, 3].map(|failures| pause(failures, "Invalid partition name").is_some()), [true, false]);
        let policy = "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";
        let messages = [
            "Invalid job credential".into(),
            format!("QOSMaxSubmitJobPerUserLimit; {policy}"),
            format!("QOSMaxWallDurationPerJobLimit; {policy}"),
        ];
        assert_eq!(messages.map(|words: String| pause(3, &words).is_some()), [true, true, false]);
    }
}
