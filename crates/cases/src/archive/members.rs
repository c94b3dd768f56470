//! From the entries that an archive lists to the files that unpacking it would give.

use std::collections::{HashMap, HashSet};

use encoding_rs::UTF_8;

use crate::error::LoadError;
use crate::source::Source;
use crate::text;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A file in an archive.
#[derive(Debug)]
pub(crate) struct Member {
    /// With `/` between its parts.
    pub(crate) name: String,
    pub(crate) source: Source,
    /// Whether a later entry has the same name and other content, and would replace it on unpacking.
    pub(crate) is_replaced: bool,
}

/// An entry as its archive lists it.
pub(super) struct RawEntry {
    pub(super) name: Vec<u8>,
    /// Whether the archive says that the name is in UTF-8.
    pub(super) is_flagged: bool,
    pub(super) content: Payload<Vec<u8>>,
}

pub(super) enum Payload<Name = String> {
    /// With the checksum of its bytes.
    File(Source, u32),
    /// To this path, from the link's own folder.
    Link(Name),
}

/// The files, with the links followed, and the folders, each with its final slash.
pub(super) fn of(listed: Vec<RawEntry>) -> (Vec<Member>, Vec<String>) {
    let (mut latest, mut replaced) = (HashMap::<String, Payload>::new(), Vec::new());
    let (folders, files): (Vec<_>, Vec<_>) = decoded(listed).partition(|(name, _)| name.ends_with('/'));
    for (name, content) in files {
        if let Some(Payload::File(source, sum)) = latest.remove(&name)
            && !matches!(content, Payload::File(_, same) if same == sum)
        {
            replaced.push(Member { name: name.clone(), source, is_replaced: true });
        }
        latest.insert(name, content);
    }
    let mut members = followed(&latest);
    members.extend(replaced);
    members.sort_by(|one, other| (&one.name, other.is_replaced).cmp(&(&other.name, one.is_replaced)));
    (members, folders.into_iter().map(|(name, _)| name).collect())
}

/// Each entry's name as text, with `/` between its parts. Windows writes names in the machine's own encoding, and one name
/// alone is too short to tell that by.
fn decoded(listed: Vec<RawEntry>) -> impl Iterator<Item = (String, Payload)> {
    let unflagged: Vec<&[u8]> = listed.iter().filter(|entry| !entry.is_flagged).map(|entry| &entry.name[..]).collect();
    let encoding = text::encoding_of(&unflagged.join(&b'\n'));
    listed.into_iter().filter_map(move |RawEntry { name, is_flagged, content }| {
        let text = |raw: &[u8]| {
            let text = if is_flagged { UTF_8 } else { encoding }.decode_without_bom_handling(raw).0.replace('\\', "/");
            text.trim_start_matches("./").to_owned()
        };
        let content = match content {
            Payload::File(source, sum) => Payload::File(source, sum),
            Payload::Link(target) => Payload::Link(text(&target)),
        };
        Some((text(&name), content)).filter(|(name, _)| !name.is_empty())
    })
}

/// A member for each file, and for each link to one. A link to a folder needs none, since its files have their own.
fn followed(contents: &HashMap<String, Payload>) -> Vec<Member> {
    let folders: HashSet<&str> =
        contents.keys().flat_map(|name| name.match_indices('/').map(|(slash, _)| &name[..slash])).chain([""]).collect();
    let member = |(name, content): (&String, &Payload)| {
        let target = if let Payload::Link(_) = content { target_of(name, contents) } else { None };
        let source = match target.as_ref().and_then(|target| contents.get(target)).unwrap_or(content) {
            Payload::File(source, _) => source.clone(),
            _ if target.is_some_and(|target| folders.contains(&*target)) => return None,
            Payload::Link(to) => {
                Source::Kept(Err(LoadError::unsupported(format!("it is a link to {to}, which is not in the archive"))))
            }
        };
        Some(Member { name: name.clone(), source, is_replaced: false })
    };
    contents.iter().filter_map(member).collect()
}

/// Where the link `name` leads, unless it leaves the archive or goes round in a circle.
fn target_of<'c>(name: &'c str, contents: &'c HashMap<String, Payload>) -> Option<String> {
    let (mut reached, mut ahead, mut links) = (Vec::new(), name.rsplit('/').collect::<Vec<_>>(), 0);
    while let Some(part) = ahead.pop() {
        match part {
            "" | "." => continue,
            ".." => _ = reached.pop()?,
            _ => reached.push(part),
        }
        if let Some(Payload::Link(to)) = contents.get(&reached.join("/")) {
            links += 1;
            (links <= MOST_LINKS && !to.starts_with('/')).then_some(())?;
            reached.pop();
            ahead.extend(to.rsplit('/'));
        }
    }
    Some(reached.join("/"))
}
