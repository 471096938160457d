//! Certificates: proofs stored with their rules, to be checked again without any guesser or tuned kernel.

mod checker;
mod recompute;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use checker::{Checked, check};

use sprague_core::game::{Diagnostic, Program};

use crate::law::{Form, Law, Measure, Proof};
use crate::structure::automata::Numeration;

const FORMAT: &str = "sprague-certificate";
const VERSION: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    format: String,
    version: u64,
    /// In the rule language.
    rules: String,
    params: BTreeMap<String, String>,
    misere: bool,
    laws: Vec<StoredLaw>,
    /// Formulas that say the same as one of the laws.
    claims: Vec<Claim>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredLaw {
    measure: Measure,
    form: StoredForm,
    proof: Proof,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum StoredForm {
    /// A proof from a table leaves the values out, since the checker recomputes them.
    Periodic {
        preperiod: usize,
        period: usize,
        saltus: u32,
        values: Option<Vec<u32>>,
    },
    /// Whatever the classical theorem of these rules says.
    Classical,
    Formula {
        text: String,
        gives: Measure,
    },
    Automaton {
        numeration: Numeration,
        next: Vec<u32>,
        output: Vec<u32>,
        gives: Measure,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Claim {
    measure: Measure,
    formula: String,
}

/// What every version has.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

/// Of any version, and whether or not it is valid.
pub fn is_certificate(contents: &mut dyn std::io::BufRead) -> bool {
    serde_json::from_reader(contents).is_ok_and(|header: Header| header.format == FORMAT)
}

impl Certificate {
    /// Of those laws that are proved; `None` if none is.
    pub fn new<'a>(program: &Program, misere: bool, laws: impl IntoIterator<Item = &'a Law>) -> Option<Self> {
        let laws: Vec<StoredLaw> = laws.into_iter().filter_map(stored).collect();
        let params =
            program.definitions.params.iter().map(|param| (param.name.clone(), param.value.to_string())).collect();
        let (format, rules) = (FORMAT.to_owned(), program.source.text.clone());
        (!laws.is_empty()).then_some(Certificate {
            format,
            version: VERSION,
            rules,
            params,
            misere,
            laws,
            claims: Vec::new(),
        })
    }

    pub fn with_claim(mut self, measure: Measure, formula: &str) -> Self {
        self.claims.push(Claim { measure, formula: formula.to_owned() });
        self
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }

    pub fn from_text(text: &str) -> Result<Self, Diagnostic> {
        let unreadable = |error: serde_json::Error| Diagnostic::new(format!("this is no certificate: {error}"));
        let Header { format, version } = serde_json::from_str(text).map_err(unreadable)?;
        if format != FORMAT {
            return Err(Diagnostic::new(format!("this is no certificate: its format is not `{FORMAT}`")));
        }
        if version != VERSION {
            return Err(Diagnostic::new(format!(
                "this certificate is of version {version}, and this program reads version {VERSION}"
            )));
        }
        serde_json::from_str(text).map_err(unreadable)
    }
}

fn stored(law: &Law) -> Option<StoredLaw> {
    let proof = law.proof.clone()?;
    let form = match &law.form {
        Form::Periodic(periodic) => StoredForm::Periodic {
            preperiod: periodic.preperiod,
            period: periodic.period,
            saltus: periodic.saltus,
            values: (proof != Proof::Table)
                .then(|| (0..periodic.preperiod + periodic.period).map(|heap| periodic.early(heap)).collect()),
        },
        Form::Closed(_) => StoredForm::Classical,
        Form::Formula(formula, gives) => StoredForm::Formula { text: formula.source.text.clone(), gives: *gives },
        Form::Automaton(dfa, gives) => StoredForm::Automaton {
            numeration: dfa.numeration,
            next: dfa.next.clone(),
            output: dfa.output.clone(),
            gives: *gives,
        },
        Form::Recurrence(_) => return None,
    };
    Some(StoredLaw { measure: law.measure, form, proof })
}
