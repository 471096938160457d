//! Certificates: proofs stored with their rules, to be checked again without any guesser or tuned kernel.

mod checker;
mod quotient;
mod recompute;
mod window;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use checker::{Checked, check};

use sprague_core::game::{Diagnostic, Int, Program};

use crate::law::{Form, Law, Measure, Proof, Varied};
use crate::lists::StoredSketch;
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
    /// The parameters for whose every setting the laws hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    vary: Vec<StoredRange>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    assume: Vec<String>,
    /// Of the positions of the rules.
    laws: Vec<StoredLaw>,
    /// Formulas that say the same as one of the laws. With a `start`, they speak of its inputs.
    claims: Vec<Claim>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredRange {
    name: String,
    from: String,
    to: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredLaw {
    measure: Measure,
    form: StoredForm,
    proof: StoredProof,
}

/// What a checker needs, beside the law itself, to prove it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum StoredProof {
    Theorem,
    Table,
    Window(window::StoredWindow),
    Induction {
        ranking: Vec<String>,
    },
    Lifting,
    Lists(StoredSketch),
    Quotient(quotient::StoredQuotient),
    /// The form and this proof are those of the law of one item.
    Items(Box<StoredProof>),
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
    /// Whatever the theorem of these rules says, or the quotient.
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
    /// Of those laws that are proved; `None` if none is. They must all be for the same settings.
    pub fn new<'a>(program: &Program, misere: bool, laws: impl IntoIterator<Item = &'a Law>) -> Option<Self> {
        let (mut stored_laws, mut claims, mut variation) = (Vec::new(), Vec::new(), None);
        for law in laws {
            variation = law.domain().variation.as_ref();
            match (law.proof(), law.form()) {
                (Some(Proof::Comparison(compared)), Form::Formula(formula, measure)) => {
                    stored_laws.push(stored(compared)?);
                    claims.push(Claim { measure: *measure, formula: formula.to_string() });
                }
                _ => stored_laws.extend(stored(law)),
            }
        }
        let laws = stored_laws;
        // The rules hold the defaults.
        let given = program.definitions.params.iter().filter(|param| param.default.is_none());
        let params = given.map(|param| (param.name.clone(), param.value.to_string())).collect();
        let (format, rules) = (FORMAT.to_owned(), program.source.text.clone());
        let range = |it: &Varied| StoredRange {
            name: it.name.clone(),
            from: it.least.to_string(),
            to: it.most.as_ref().map(Int::to_string),
        };
        let vary = variation.iter().flat_map(|it| it.varied()).map(range).collect();
        let assume = variation.iter().flat_map(|it| it.assumptions()).map(ToString::to_string).collect();
        (!laws.is_empty()).then_some(Certificate {
            format,
            version: VERSION,
            rules,
            params,
            misere,
            vary,
            assume,
            laws,
            claims,
        })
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
    let proof = match law.proof()? {
        Proof::Start(of_positions) => return stored(of_positions),
        Proof::Items(of_heaps) => {
            let StoredLaw { form, proof, .. } = stored(of_heaps)?;
            return Some(StoredLaw { measure: law.measure(), form, proof: StoredProof::Items(Box::new(proof)) });
        }
        Proof::Lists(sketch) => StoredProof::Lists(sketch.stored()),
        Proof::Theorem(_) => StoredProof::Theorem,
        Proof::Table => StoredProof::Table,
        Proof::Window(window) => StoredProof::Window(window::StoredWindow::of(window)),
        Proof::Quotient(verified) => StoredProof::Quotient(quotient::StoredQuotient::of(verified)),
        Proof::Induction { ranking } => StoredProof::Induction { ranking: ranking.clone() },
        Proof::Lifting(_) => StoredProof::Lifting,
        Proof::Comparison(_) => return None,
    };
    let form = match law.form() {
        _ if matches!(proof, StoredProof::Theorem | StoredProof::Quotient(_)) => StoredForm::Classical,
        Form::Periodic(periodic) => StoredForm::Periodic {
            preperiod: periodic.preperiod,
            period: periodic.period,
            saltus: periodic.saltus,
            values: (!matches!(proof, StoredProof::Table | StoredProof::Window(_)))
                .then(|| (0..periodic.preperiod + periodic.period).map(|heap| periodic.early(heap)).collect()),
        },
        Form::Formula(formula, gives) => StoredForm::Formula { text: formula.to_string(), gives: *gives },
        Form::Automaton(dfa, gives) => StoredForm::Automaton {
            numeration: dfa.numeration,
            next: dfa.next.clone(),
            output: dfa.output.clone(),
            gives: *gives,
        },
        Form::Closed(_) | Form::Recurrence(_) | Form::Theorem(_) | Form::Started(_) | Form::Items(_) => return None,
    };
    Some(StoredLaw { measure: law.measure(), form, proof })
}
