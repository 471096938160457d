//! Proofs that can be stored, and checked again.

use std::fmt;
use std::str::FromStr;

use sprague_proof::certificate;
use sprague_render::laws::checked_text;

use super::{Error, Game, Law, Options};

/// Proofs together with their rules. As text, it is the file that `sprague check` reads.
///
/// ```
/// use sprague::{Certificate, Game, Options};
///
/// let options = Options::new();
/// let stored = Game::new("kayles")?.analyze(&options)?.certificate.unwrap().to_string();
/// let checked = stored.parse::<Certificate>()?.check(&options)?;
/// assert_eq!(checked.laws[0].period, Some(12.into()));
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Certificate(pub(super) certificate::Certificate);

/// What became of a certificate. As text, it gives the rules and the laws, or the flaw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The game that it speaks of.
    pub game: Game,
    /// What it proves; nothing if it is invalid.
    pub laws: Vec<Law>,
    /// Why it is invalid, if it is.
    pub flaw: Option<String>,
    text: String,
}

impl Certificate {
    /// Proves its laws again, without any guesser or tuned kernel. That it is invalid is no error.
    pub fn check(&self, options: &Options) -> Result<Checked, Error> {
        let checked = certificate::check(&self.0, &|_| (), &options.budget()).map_err(Error::of)?;
        let (text, laws) = (checked_text(&checked), checked.verdict.iter().flatten().map(|law| Law::of(law)).collect());
        Ok(Checked { game: Game::of(checked.game), laws, flaw: checked.verdict.err(), text })
    }
}

impl FromStr for Certificate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        certificate::Certificate::from_text(text).map(Certificate).map_err(Error::of)
    }
}

impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_text())
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim_end())
    }
}
