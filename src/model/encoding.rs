//! Text files as editors and shells save them.

/// The text of `file` with `\n` line ends, whether it is UTF-8 or UTF-16.
pub fn decode(file: &[u8]) -> String {
    // Our files start with ASCII, so a zero byte gives away UTF-16 without a mark.
    let text = match file {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => from_utf16(file, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => from_utf16(file, u16::from_be_bytes),
        _ => String::from_utf8_lossy(file).into_owned(),
    };
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

fn from_utf16(file: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    // An odd last byte is a newline appended by a tool that knows nothing of UTF-16.
    let (pairs, odd) = file.as_chunks();
    let units = pairs.iter().map(|&pair| unit(pair)).chain(odd.iter().map(|&byte| byte.into()));
    String::from_utf16_lossy(&units.collect::<Vec<_>>())
}
