//! Writes the files that users name. None replaces a file of another kind, or opens one to more readers, and a
//! failure leaves the old one whole.

use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use sprague_core::game::Diagnostic;
use sprague_render::ImageFormat;
use tempfile::NamedTempFile;

/// What an output holds.
#[derive(Clone, Copy)]
pub struct Kind {
    pub name: &'static str,
    /// Whether these contents are an earlier output of this kind.
    pub recognises: fn(&mut dyn BufRead) -> bool,
}

impl From<ImageFormat> for Kind {
    fn from(format: ImageFormat) -> Self {
        Kind {
            name: if format == ImageFormat::Svg { "SVG picture" } else { "PNG picture" },
            recognises: format.recogniser(),
        }
    }
}

/// A place that was found fit for an output, before the work that makes it.
pub struct Output {
    pub path: PathBuf,
    kind: Kind,
}

impl Output {
    pub fn claim(path: &Path, kind: Kind) -> Result<Self, Diagnostic> {
        admit(path, kind).map_err(|error| unwritable(path, &error))?;
        Ok(Output { path: path.to_owned(), kind })
    }

    pub fn save(&self, contents: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        self.save_with(|out| out.write_all(contents.as_ref()))
    }

    pub fn save_with(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
        save(&self.path, self.kind, write).map_err(|error| unwritable(&self.path, &error))
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let fault = Diagnostic::new(format!("cannot write `{}`: {error}", path.display()));
    if error.kind() == ErrorKind::AlreadyExists { fault.help("name another file, or remove this one") } else { fault }
}

/// Looks at the place anew, since a file may have come there during the work. One of another kind gives
/// [`ErrorKind::AlreadyExists`].
pub fn save(path: &Path, kind: Kind, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    admit(path, kind)?;
    if is_stream(path) { fill(&File::create(path)?, write) } else { rewrite(path, write) }
}

/// Writes beside the file and renames. The caller answers for what the file held.
pub fn rewrite(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let path = resolved(path)?;
    let file = draft(&path)?;
    fill(file.as_file(), write)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Opens or makes a file that grows in place. The caller reads it before it writes.
pub fn open_to_extend(path: &Path) -> io::Result<File> {
    refuse_read_only(path)?;
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Two outputs of one call may share only a stream.
pub fn refuse_same_file(first: &Path, second: &Path) -> Result<(), Diagnostic> {
    let has_one_place = matches!((resolved(first), resolved(second)), (Ok(first), Ok(second)) if first == second);
    let is_linked = matches!((first.metadata(), second.metadata()), (Ok(a), Ok(b)) if system::is_one_file(&a, &b));
    if is_stream(first) || !has_one_place && !is_linked {
        return Ok(());
    }
    let fault = Diagnostic::new(format!("`{}` and `{}` are the same file", first.display(), second.display()));
    Err(fault.help("each output needs a file of its own"))
}

fn admit(path: &Path, kind: Kind) -> io::Result<()> {
    if is_stream(path) {
        return Ok(());
    }
    if let Ok(found) = path.metadata() {
        refuse_read_only(path)?;
        // A rename would get round the file's own permissions.
        let mut old = BufReader::new(File::options().read(true).write(true).open(path)?);
        if !found.is_file() || found.len() > 0 && !(kind.recognises)(&mut old) {
            let cause = format!("it exists, and is no {} that sprague wrote", kind.name);
            return Err(io::Error::new(ErrorKind::AlreadyExists, cause));
        }
    }
    draft(&resolved(path)?).map(drop)
}

/// The system would let an administrator write to it.
fn refuse_read_only(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(found) if found.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
        }
        _ => Ok(()),
    }
}

/// A terminal, a pipe or the like, which holds nothing to lose.
fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| system::is_stream(&found))
}

/// Where the file is or will be, so that a link stays a link even if it leads to nothing yet.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let missing = match path.canonicalize() {
        Err(error) if error.kind() == ErrorKind::NotFound => error,
        found => return found,
    };
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // A path that ends in a separator names a folder.
    let name = path.file_name().filter(|name| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()));
    match fs::read_link(path) {
        Ok(target) => resolved(&folder.join(target)),
        Err(_) => Ok(folder.canonicalize()?.join(name.ok_or(missing)?)),
    }
}

/// An empty file beside this one, for those readers alone who can read this one.
fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let old = path.metadata().ok();
    tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |draft| match &old {
        Some(old) => system::create_like(draft, old),
        None => File::create_new(draft),
    })
}

fn fill(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write(&mut out).and_then(|()| out.flush())
}

#[cfg(unix)]
mod system {
    use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

    use super::*;

    pub fn is_stream(found: &Metadata) -> bool {
        found.file_type().is_char_device() || found.file_type().is_fifo()
    }

    pub fn is_one_file(first: &Metadata, second: &Metadata) -> bool {
        (first.dev(), first.ino()) == (second.dev(), second.ino())
    }

    pub fn create_like(path: &Path, old: &Metadata) -> io::Result<File> {
        let file = File::options().write(true).create_new(true).mode(old.mode() & 0o600).open(path)?;
        // Only an administrator may give a file away, and another group must not inherit this one's rights.
        let _ = fchown(&file, Some(old.uid()), None);
        let kept = if fchown(&file, None, Some(old.gid())).is_ok() { 0o777 } else { 0o707 };
        // Where a file system has no modes, there is none to keep.
        let _ = file.set_permissions(fs::Permissions::from_mode(old.mode() & kept));
        Ok(file)
    }
}

#[cfg(not(unix))]
mod system {
    use super::*;

    pub fn is_stream(found: &Metadata) -> bool {
        !found.is_file() && !found.is_dir()
    }

    pub fn is_one_file(_: &Metadata, _: &Metadata) -> bool {
        false
    }

    pub fn create_like(path: &Path, _: &Metadata) -> io::Result<File> {
        File::create_new(path)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    const NOTE: Kind = Kind { name: "note", recognises: |old| old.fill_buf().is_ok_and(|it| it.starts_with(b"note")) };

    #[test]
    fn the_draft_of_a_private_file_is_private_too() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut modes) = (folder.path().join("private"), Vec::new());
        fs::write(&path, "note 1").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        let list = |_: &mut dyn Write| {
            modes.extend(fs::read_dir(&folder)?.map(|it| it.unwrap().metadata().unwrap().permissions().mode() & 0o777));
            Ok(())
        };
        Output::claim(&path, NOTE).unwrap().save_with(list).unwrap();
        assert_eq!(modes, [0o600; 2]);
    }

    #[test]
    fn a_file_that_comes_during_the_work_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let output = Output::claim(&folder.path().join("late"), NOTE).unwrap();
        fs::write(&output.path, "mine").unwrap();
        assert!(output.save("note").unwrap_err().to_string().contains("is no note"));
        assert_eq!(fs::read_to_string(&output.path).unwrap(), "mine");
    }
}
