//! Files that a build is given where a source expects more than the compiler or the sandbox has.

use crate::language::Language;
use crate::submission::SourceFile;

const STANDARD_HEADERS: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono \
    cinttypes climits clocale cmath compare complex concepts csetjmp csignal cstdarg cstddef cstdint cstdio \
    cstdlib cstring ctime cwchar cwctype deque exception forward_list fstream functional initializer_list iomanip iostream \
    iterator limits list locale map memory mutex new numbers numeric optional queue random \
    ranges ratio regex set span sstream stack stdexcept string string_view thread tuple type_traits \
    typeinfo unordered_map unordered_set utility valarray variant vector";

impl SourceFile {
    /// One of gridwave's own.
    pub(super) fn supplied(name: &str, text: String, is_unit: bool) -> Self {
        Self { own_name: String::new(), name: name.into(), text, is_unit }
    }
}

/// What `files` need besides. A header of the same name that the compiler has is found first.
pub(super) fn supplied(language: &Language, files: &[SourceFile], is_confined: bool) -> Vec<SourceFile> {
    let mention = |word: &str| language.has_headers() && files.iter().any(|file| file.text.contains(word));
    let mut supplied = Vec::new();
    if mention("bits/stdc++.h") && !files.iter().any(|file| file.name.ends_with("stdc++.h")) {
        let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
        supplied.push(SourceFile::supplied(
            "bits/stdc++.h",
            STANDARD_HEADERS.split_whitespace().map(include).collect(),
            false,
        ));
    }
    if mention("tmpfile(") && is_confined {
        let name = format!("gridwave-tmpfile.{}", language.extensions[0]);
        supplied.push(SourceFile::supplied(&name, include_str!("supplied/tmpfile.c").into(), true));
    }
    supplied
}
