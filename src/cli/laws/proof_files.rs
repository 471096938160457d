//! The files in which a proof can be saved.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::budget::Budget;
use crate::game::Diagnostic;
use crate::law::Law;
use crate::proof::certificate::Certificate;
use crate::solver::{Failure, Planner, Undecided};

#[derive(Args)]
pub struct ProofFiles {
    /// Save the proof, for `sprague check`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Save the induction of a linear law as SMT-LIB, for z3 or cvc5
    #[arg(long, value_name = "FILE")]
    smt: Option<PathBuf>,
}

impl ProofFiles {
    /// A file that was asked for and cannot be made leaves the call undecided.
    pub fn save(
        &self,
        certificate: Option<Certificate>,
        law: Option<&Law>,
        planner: &Planner,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let unwritten = |path: &Path, reason: &str| Undecided {
            stop: None,
            notes: vec![format!("`{}` was not written: {reason}", path.display())],
        };
        if let Some(path) = &self.certificate {
            replace(path, &certificate.ok_or_else(|| unwritten(path, "no law is proved"))?.to_text())?;
        }
        if let Some(path) = &self.smt {
            let script = law.ok_or("no law was found").and_then(|law| planner.smt(law, budget));
            replace(path, &script.map_err(|reason| unwritten(path, reason))?)?;
        }
        Ok(())
    }
}

/// Writes beside the file and renames, so that a failure leaves an existing file whole.
fn replace(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let write = || -> io::Result<()> {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path.exists() && !path.is_file() {
            return std::fs::write(path, text);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Diagnostic::new(format!("cannot write `{}`: {error}", path.display())))
}
