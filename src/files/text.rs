//! Text as editors and shells save it: UTF-8, or UTF-16 after a byte-order mark.

use std::io::{self, Write};

use anyhow::Result;
use encoding_rs::{Encoding, UTF_8};

use super::{Content, Spool};

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {}", Self::CAUSE)]
pub struct Undecodable {
    pub line: usize,
    /// The text, with a replacement character for whatever could not be read.
    pub lossy: String,
}

impl Undecodable {
    pub const CAUSE: &str =
        "the encoding is neither UTF-8 nor UTF-16 with a byte-order mark: save the file as UTF-8";
}

/// The text of `file`, with `\n` line ends.
pub fn decode(file: &[u8]) -> Result<String, Undecodable> {
    let (text, _, is_malformed) = UTF_8.decode(file);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find(|character| character == '\0' || (is_malformed && character == '\u{fffd}')) {
        Some(at) => Err(Undecodable { line: 1 + text[..at].matches('\n').count(), lossy: text }),
        None => Ok(text),
    }
}

/// `decode` for test data, which can have any size and need not be text: without a byte-order
/// mark only its line ends change. Gives `None` if nothing does.
pub fn normalize(data: &Content) -> Result<Option<Content>> {
    let mut decoder = Encoding::for_bom(&data.head(3)?).map(|_| UTF_8.new_decoder());
    let mut has_return = false;
    if decoder.is_none() {
        data.scan(|piece| {
            has_return |= piece.contains(&b'\r');
            Ok(())
        })?;
        if !has_return {
            return Ok(None);
        }
    }
    let mut output = UnixLines { spool: Spool::default(), follows_return: false };
    let mut convert = |piece: &[u8], is_last| {
        let Some(decoder) = &mut decoder else { return output.push(piece) };
        let mut text = String::with_capacity(3 * piece.len() + 16);
        match decoder.decode_to_string(piece, &mut text, is_last) {
            (_, _, true) => Err(io::Error::other(Undecodable::CAUSE)),
            _ => output.push(text.as_bytes()),
        }
    };
    data.scan(|piece| convert(piece, false))?;
    convert(&[], true)?;
    Ok(Some(output.spool.finish()?))
}

struct UnixLines {
    spool: Spool,
    follows_return: bool,
}

impl UnixLines {
    fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut converted = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            if !(self.follows_return && byte == b'\n') {
                converted.push(if byte == b'\r' { b'\n' } else { byte });
            }
            self.follows_return = byte == b'\r';
        }
        self.spool.write_all(&converted)
    }
}
