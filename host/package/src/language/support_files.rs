//! The files that the commands of the [table](super::table) expect in the folder for builds.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

use crate::folder::write_if_changed;

/// The project that stands for any C# source, since the .NET SDK builds only projects.
const CSHARP_PROJECT: &str = "one-file.csproj";
/// The folder with a stand-in for GCC's `<bits/stdc++.h>`.
const GCC_HEADERS: &str = "gcc-headers";

const STANDARD_HEADERS: &str = "\
    algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono \
    cinttypes climits clocale cmath compare complex concepts condition_variable csetjmp csignal \
    cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque exception expected \
    filesystem format forward_list fstream functional future initializer_list iomanip ios iostream \
    istream iterator limits list locale map memory memory_resource mutex new numbers numeric \
    optional ostream print queue random ranges ratio regex set source_location span sstream stack \
    stdexcept streambuf string string_view thread tuple type_traits typeindex typeinfo \
    unordered_map unordered_set utility valarray variant vector version";

/// Writes those files into `built` that a build command names.
pub fn write_support_files(line: &str, built: &Path) -> Result<()> {
    if line.contains(CSHARP_PROJECT) {
        let project = include_bytes!("one-file.csproj");
        write_if_changed(&built.join(CSHARP_PROJECT), project)?;
    }
    if line.contains(GCC_HEADERS) {
        let header = built.join(GCC_HEADERS).join("bits/stdc++.h");
        write_if_changed(&header, all_standard_headers()?.as_bytes())?;
    }
    Ok(())
}

fn all_standard_headers() -> Result<String> {
    let mut text =
        "// Written by boardbench, for a compiler that lacks GCC's header of this name.\n\
                    #pragma once\n"
            .to_owned();
    for name in STANDARD_HEADERS.split_whitespace() {
        writeln!(
            text,
            "#if __has_include(<{name}>)\n#include <{name}>\n#endif"
        )?;
    }
    Ok(text)
}
