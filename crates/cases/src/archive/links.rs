//! Following the symbolic links of an archive, as far as they stay inside it.

use std::collections::{HashMap, HashSet};

use super::{Content, Entry};
use crate::error::LoadError;
use crate::source::Source;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// An entry for each file, and for each link to one. A link to a folder needs none, since its files have their own.
pub(super) fn followed(contents: &HashMap<String, Content>) -> Vec<Entry> {
    let folders: HashSet<&str> =
        contents.keys().flat_map(|name| name.match_indices('/').map(|(slash, _)| &name[..slash])).chain([""]).collect();
    let entry = |(name, content): (&String, &Content)| {
        let target = if let Content::Link(_) = content { target_of(name, contents) } else { None };
        let source = match target.as_ref().and_then(|target| contents.get(target)).unwrap_or(content) {
            Content::File(source, _) => source.clone(),
            _ if target.is_some_and(|target| folders.contains(&*target)) => return None,
            Content::Link(to) => {
                Source::Kept(Err(LoadError::unsupported(format!("it is a link to {to}, which is not in the archive"))))
            }
        };
        Some(Entry { name: name.clone(), source, is_replaced: false })
    };
    contents.iter().filter_map(entry).collect()
}

/// Where the link `name` leads, unless it leaves the archive or goes round in a circle.
fn target_of<'c>(name: &'c str, contents: &'c HashMap<String, Content>) -> Option<String> {
    let (mut reached, mut ahead, mut links) = (Vec::new(), name.rsplit('/').collect::<Vec<_>>(), 0);
    while let Some(part) = ahead.pop() {
        match part {
            "" | "." => continue,
            ".." => _ = reached.pop()?,
            _ => reached.push(part),
        }
        if let Some(Content::Link(to)) = contents.get(&reached.join("/")) {
            links += 1;
            (links <= MOST_LINKS && !to.starts_with('/')).then_some(())?;
            reached.pop();
            ahead.extend(to.rsplit('/'));
        }
    }
    Some(reached.join("/"))
}
