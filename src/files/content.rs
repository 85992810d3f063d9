//! The bytes of a case, an answer or an output. Large ones stay on disk.

use std::borrow::Cow;
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::{NamedTempFile, TempPath};

/// A `Spool` moves to disk past this size.
const MAX_MEMORY_BYTES: usize = 256 << 10;
const MAX_PIPED_BYTES: u64 = 1 << 30;
const BUFFER_BYTES: usize = 64 << 10;

#[derive(Clone, Debug)]
pub enum Content {
    Bytes(Vec<u8>),
    /// A file of the user's, which no program may be given.
    File(PathBuf),
    /// Removed with the last clone.
    Temporary(Arc<TempPath>),
}

impl Content {
    pub const EMPTY: Self = Self::Bytes(Vec::new());

    /// A pipe can be read only once, so it is copied.
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        if file.metadata()?.is_file() {
            return Ok(Self::File(std::path::absolute(path)?));
        }
        let mut spool = Spool::default();
        if io::copy(&mut (&mut file).take(MAX_PIPED_BYTES + 1), &mut spool)? > MAX_PIPED_BYTES {
            return Err(io::Error::other("too large: the limit for a pipe or a device is 1 GiB"));
        }
        spool.finish()
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Bytes(_) => None,
            Self::File(path) => Some(path),
            Self::Temporary(path) => Some(path),
        }
    }

    pub fn open(&self) -> io::Result<Box<dyn BufRead + '_>> {
        let path: &Path = match self {
            Self::Bytes(bytes) => return Ok(Box::new(bytes.as_slice())),
            Self::File(path) => path,
            Self::Temporary(path) => path,
        };
        Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, open_named(path)?)))
    }

    pub fn size(&self) -> io::Result<u64> {
        match self.path() {
            Some(path) => Ok(open_named(path)?.metadata()?.len()),
            None => Ok(self.bytes()?.len() as u64),
        }
    }

    /// All of it in memory, so only for what is known to be small.
    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            _ => self.head(u64::MAX).map(Cow::Owned),
        }
    }

    pub fn head(&self, max_bytes: u64) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        self.open()?.take(max_bytes).read_to_end(&mut head)?;
        Ok(head)
    }

    /// Between two files the kernel does the copying.
    pub fn copy_to(&self, file: &mut File) -> io::Result<()> {
        match self.path() {
            Some(path) => io::copy(&mut open_named(path)?, file).map(drop),
            None => file.write_all(&self.bytes()?),
        }
    }

    /// Passes all of it to `visit`, a piece at a time.
    pub fn scan(&self, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let mut reader = self.open()?;
        loop {
            let piece = reader.fill_buf()?;
            if piece.is_empty() {
                return Ok(());
            }
            visit(piece)?;
            let length = piece.len();
            reader.consume(length);
        }
    }

    /// Tells contents apart, within one run of callbluff.
    pub fn fingerprint(&self) -> io::Result<u64> {
        let mut hasher = DefaultHasher::new();
        self.scan(|piece| {
            hasher.write(piece);
            Ok(())
        })?;
        Ok(hasher.finish())
    }

    /// Whether it holds nothing but white space.
    pub fn is_blank(&self) -> bool {
        self.open().is_ok_and(|reader| {
            reader.bytes().map_while(Result::ok).all(|byte| byte.is_ascii_whitespace())
        })
    }

    pub fn count_lines(&self) -> io::Result<u64> {
        let (mut newlines, mut last) = (0, b'\n');
        self.scan(|piece| {
            newlines += piece.iter().filter(|&&byte| byte == b'\n').count() as u64;
            last = piece[piece.len() - 1];
            Ok(())
        })?;
        Ok(newlines + u64::from(last != b'\n'))
    }

    /// For what is kept for each of any number of cases.
    pub fn on_disk(self) -> io::Result<Self> {
        match self {
            Self::Bytes(bytes) if bytes.len() > 256 => {
                let mut file = temporary_file()?;
                file.write_all(&bytes)?;
                Ok(Self::Temporary(Arc::new(file.into_temp_path())))
            }
            content => Ok(content),
        }
    }
}

/// Collects a stream of any length.
#[derive(Default)]
pub struct Spool {
    memory: Vec<u8>,
    file: Option<NamedTempFile>,
}

impl Spool {
    pub fn finish(mut self) -> io::Result<Content> {
        self.flush()?;
        Ok(match self.file {
            Some(file) => Content::Temporary(Arc::new(file.into_temp_path())),
            None => Content::Bytes(self.memory),
        })
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.memory.extend_from_slice(bytes);
        if self.memory.len() > MAX_MEMORY_BYTES {
            if self.file.is_none() {
                self.file = Some(temporary_file()?);
            }
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(file) = &mut self.file {
            file.write_all(&self.memory)?;
            self.memory.clear();
        }
        Ok(())
    }
}

fn temporary_file() -> io::Result<NamedTempFile> {
    NamedTempFile::with_prefix("callbluff-")
}

fn open_named(path: &Path) -> io::Result<File> {
    let name =
        |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
    File::open(path).map_err(name)
}
