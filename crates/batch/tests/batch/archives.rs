//! Archives and compressed files.

use std::io::Write;

use gridwave_batch::{AnswerWriter, Batch, Suite};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::support::{folder, lake, verdicts};

/// An entry whose text starts with `->` is a symbolic link, and with `=>` a hard one.
fn tar_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for &(name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        if let [kind @ (b'-' | b'='), b'>', target @ ..] = bytes {
            header.set_size(0);
            header.set_entry_type(if *kind == b'-' { tar::EntryType::Symlink } else { tar::EntryType::Link });
            tar.append_link(&mut header, name, str::from_utf8(target).unwrap()).unwrap();
        } else {
            header.set_size(bytes.len() as u64);
            tar.append_data(&mut header, name, bytes).unwrap();
        }
    }
    tar.into_inner().unwrap()
}

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for &(name, bytes) in files {
        if let Some(target) = bytes.strip_prefix(b"->") {
            zip.add_symlink(name, str::from_utf8(target).unwrap(), SimpleFileOptions::default()).unwrap();
        } else {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(bytes.as_ref()).unwrap();
    gzip.finish().unwrap()
}

fn unread(root: &TempDir) -> Vec<String> {
    let start = root.path().as_os_str().len() + 1;
    Suite::find([root.path()]).unread().iter().map(|unread| unread.to_string()[start..].into()).collect()
}

#[test]
fn every_packing_is_read_alone_and_inside_another() {
    let one = lake(1);
    let files = [("t/1.in", one.as_bytes()), ("t/1.out", b"1"), ("t/2.in.gz", &gzip(lake(2))), ("t/2.out", b"2")];
    let tar = tar_of(&files);
    let packed = [
        ("a.tar", &tar[..]),
        ("b.TGZ", &gzip(&tar)),
        ("c.zip", &zip_of(&files)),
        ("in-two.tar.gz", &[gzip(&tar[..700]), gzip(&tar[700..])].concat()),
        ("padded.tar.gz", &[gzip(&tar), vec![0; 20_000]].concat()),
        ("unnamed", &zip_of(&files)),
    ];
    let expected = |above: &str| -> Vec<String> {
        packed
            .iter()
            .flat_map(|(name, _)| [1, 2].map(|case| format!("{above}{name}/{} AC", files[2 * case - 2].0)))
            .collect()
    };
    assert_eq!(verdicts(&folder(packed), &[""]), expected(""));
    assert_eq!(verdicts(&folder([("z.zip", zip_of(&packed))]), &[""]), expected("z.zip/"));
    assert_eq!(verdicts(&folder([("z.tgz", gzip(tar_of(&packed)))]), &["z.tgz"]), expected("z.tgz/"));
}

#[test]
fn a_gzipped_file_pairs_as_the_file_that_it_holds() {
    let root = folder([
        ("1.in.gz", gzip(lake(1))),
        ("1.out.gz", gzip("1")),
        ("2.in", lake(2).into()),
        ("2.out.gz", gzip("2")),
        ("3.in.gz", gzip(lake(3))),
        ("4.in.gz", gzip(lake(4))[..20].into()),
        ("notes.md.gz", gzip(lake(5))),
        ("photo.png.xz", b"\xfd7zXZ".into()),
    ]);
    assert_eq!(verdicts(&root, &[""]), ["1.in.gz AC", "2.in AC", "3.in.gz UNCHECKED", "4.in.gz INVALID"]);
    assert_eq!(verdicts(&root, &["1.in.gz", "2.in"]), ["1.in.gz AC", "2.in AC"]);
    let suite = Suite::find([root.path()]);
    assert!(suite.unread().is_empty() && AnswerWriter::new(&suite).paths().next() == Some(root.path().join("3.out")));
}

#[test]
fn links_are_followed_while_they_stay_inside() {
    let one = lake(1);
    let mut files: Vec<(&str, &[u8])> = vec![
        ("a/2.in", b"->../alias/1.in"),
        ("a/2.out", b"->../t/./1.out"),
        ("a/3.in", b"->../../t/1.in"),
        ("a/4.in", b"->4.in"),
        ("a/5.in", b"->/t/1.in"),
        ("alias", b"->t"),
        ("t/1.in", one.as_bytes()),
        ("t/1.out", b"1"),
    ];
    let mut expected = vec!["a/2.in AC", "a/3.in INVALID", "a/4.in INVALID", "a/5.in INVALID", "t/1.in AC"];
    let check = |archive: Vec<u8>, expected: &[&str]| {
        let root = folder([("x", archive)]);
        assert_eq!(verdicts(&root, &["x"]), expected.iter().map(|line| format!("x/{line}")).collect::<Vec<_>>());
        assert_eq!(unread(&root), [""; 0]);
    };
    check(zip_of(&files), &expected);
    files.extend([("t/1.in", &b"=>t/1.in"[..]), ("t/6.in", b"=>t/1.in")]);
    expected.push("t/6.in UNCHECKED");
    check(tar_of(&files), &expected);
}

#[test]
fn an_archive_that_is_not_wholly_read_is_named() {
    let (one, two) = (lake(1), lake(2));
    let tar = tar_of(&[("1.in", one.as_bytes()), ("1.out", b"7"), ("1.out", b"1"), ("1.in", one.as_bytes())]);
    let (zip, mut huge) = (zip_of(&[("1.in", one.as_bytes()), ("2.in", two.as_bytes())]), tar::Header::new_gnu());
    huge.set_size(3 << 30);
    huge.set_cksum();
    let last = zip.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
    let root = folder([
        ("a.tar", &tar[..]),
        ("b.tar.gz", &gzip(&tar)[..gzip(&tar).len() - 9]),
        ("c.tar", huge.as_bytes()),
        ("d.7z", b"7z\xbc\xaf"),
        ("e.zip", &zip[..60]),
        ("f.zip", &[&zip[..last + 46], b"1", &zip[last + 47..]].concat()),
    ]);
    let gaps = ["a.tar/1.out", "b.tar.gz", "c.tar", "d.7z", "e.zip", "f.zip/1.in"].map(|path| format!("{path} UNREAD"));
    assert_eq!(verdicts(&root, &[""]), [&["a.tar/1.in AC".into(), "f.zip/1.in UNCHECKED".into()], &gaps[..]].concat());
    let starts = [
        "a.tar/1.out: two different",
        "b.tar.gz: ",
        "c.tar: ",
        "d.7z: cannot be read: 7z",
        "e.zip: ",
        "f.zip/1.in: two",
    ];
    let unread = unread(&root);
    assert!(
        unread.len() == starts.len() && unread.iter().zip(starts).all(|(own, start)| own.starts_with(start)),
        "{unread:?}"
    );
}

#[test]
fn a_zips_method_is_named_and_its_sizes_are_not_believed() {
    let with = |zip: &[u8], at: usize, bytes: &[u8]| {
        let at = at + zip.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
        [&zip[..at], bytes, &zip[at + bytes.len()..]].concat()
    };
    let [short, long] = [0, 1 << 20].map(|blanks| zip_of(&[("1.in", (lake(1) + &"\n".repeat(blanks)).as_bytes())]));
    // So short a text is the same in Deflate64, which is method 9.
    let root = folder([
        ("9.zip", with(&short, 10, &[9])),
        ("12.zip", with(&short, 10, &[12])),
        ("large.zip", with(&long, 24, &(3u32 << 30).to_le_bytes())),
        ("small.zip", with(&long, 24, &9u32.to_le_bytes())),
    ]);
    let expected = ["9.zip/1.in UNCHECKED", "12.zip/1.in INVALID", "large.zip/1.in INVALID", "small.zip/1.in INVALID"];
    assert_eq!(verdicts(&root, &[""]), expected);
    assert!(
        Batch::default().run(&Suite::find([root.path()])).unwrap()[1].note().contains("compressed with bzip2; unpack")
    );
}

#[test]
fn the_oldest_tars_and_joined_ones_are_read_whole() {
    let old_tar = |number: usize| {
        let mut tar = tar::Builder::new(Vec::new());
        for (name, text) in [("in", lake(number)), ("out", number.to_string())] {
            let mut header = tar::Header::new_old();
            header.set_size(text.len() as u64);
            tar.append_data(&mut header, format!("{number}.{name}"), text.as_bytes()).unwrap();
        }
        tar.into_inner().unwrap()
    };
    let root = folder([
        ("a.tar.gz", [gzip(old_tar(1)), gzip(old_tar(2))].concat()),
        ("b", [old_tar(3), b"\0\0\n".into()].concat()),
    ]);
    assert_eq!(verdicts(&root, &[""]), ["a.tar.gz/1.in AC", "a.tar.gz/2.in AC", "b/3.in AC"]);
}

#[test]
fn a_zip_that_has_more_than_its_end_tells_of_is_refused() {
    let zip = |names: &[&str]| zip_of(&Vec::from_iter(names.iter().map(|&name| (name, &b"1 2\nLL\n"[..]))));
    for count in [0, 1, 2] {
        let mut miscounted = zip(&["1.in", "2.in", "3.in"]);
        // Its last 22 bytes have the count twice.
        let end = miscounted.len() - 22;
        (miscounted[end + 8], miscounted[end + 10]) = (count, count);
        assert_eq!(verdicts(&folder([("a.zip", miscounted)]), &[""]), ["a.zip UNREAD"], "{count}");
    }
    assert_eq!(verdicts(&folder([("a.zip", [zip(&["1.in"]), zip(&["2.in"])].concat())]), &[""]), ["a.zip UNREAD"]);
}
