//! The flags that ask a garden a question.

use anyhow::{Result, bail};
use gridwave_base::{listed, plural};
use gridwave_cases::{Case, LoadError};
use gridwave_core::{Cell, Garden, Invalid, Problem, Question};

/// A message lists at most so many of a garden's sites.
const MOST_SITES_LISTED: usize = 12;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Questions for a garden")]
pub(crate) struct QuestionFlags {
    /// Sites that must have a green fluid, such as r1c4,r7c2. With every fluid given, that is a placement of your own
    #[arg(long, value_name = "CELLS", value_parser = cells)]
    green: Vec<CellList>,
    /// Sites that must have a red fluid
    #[arg(long, value_name = "CELLS", value_parser = cells)]
    red: Vec<CellList>,
    /// Sites that must have no fluid
    #[arg(long, value_name = "CELLS", value_parser = cells)]
    without: Vec<CellList>,
    /// Place so many green and red fluids, such as 3+2, whatever the size line says
    #[arg(long, value_name = "G+R", value_parser = fluids)]
    fluids: Option<[usize; 2]>,
}

#[derive(Clone, Debug)]
struct CellList(Vec<Cell>);

fn cells(text: &str) -> Result<CellList, &'static str> {
    Cell::parse_list(text).map(CellList).ok_or("write cells such as r1c4,r7c2, counting from 1")
}

pub(crate) fn fluids(text: &str) -> Result<[usize; 2], String> {
    let number = |text: &str| text.trim().parse::<usize>().ok();
    let pair = text.split_once('+').and_then(|(green, red)| Some([number(green)?, number(red)?]));
    match pair.ok_or("write the numbers of green and red fluids, such as 3+2")? {
        [0, _] | [_, 0] => Err(Invalid::NoFluid.to_string()),
        [green, red] => match green.saturating_add(red) {
            ..=Garden::MAX_FLUIDS => Ok([green, red]),
            all => Err(Invalid::TooManyFluids(all).to_string()),
        },
    }
}

impl QuestionFlags {
    pub(crate) fn question(&self) -> Question {
        let all = |lists: &[CellList]| Vec::from_iter(lists.iter().flat_map(|cells| cells.0.clone()));
        let question = Question::default().green(all(&self.green)).red(all(&self.red)).without(all(&self.without));
        self.fluids.into_iter().fold(question, |question, [green, red]| question.fluids(green, red))
    }
}

/// `case` with `question`, unless it cannot be asked that.
pub(crate) fn ask(case: Case, question: &Question) -> Result<Case> {
    let case = case.ask(question);
    let name = &case.name;
    match &case.problem {
        Ok(Problem::Lake(_)) if !question.is_empty() => {
            bail!("{name} is a lake, which has no fluids: leave out {question:#}")
        }
        Err(held @ LoadError::HoldsQuestion(_)) => bail!("{name}: {held}; to ask another, name the garden's own file"),
        Err(LoadError::Unanswerable(asked)) => bail!("{name}: {}; {}", asked.1, advice(&asked.0, question, &asked.1)),
        _ => Ok(case),
    }
}

fn advice(garden: &Garden, question: &Question, cause: &Invalid) -> String {
    let sites = garden.sites();
    match cause {
        Invalid::NotASite(_) => {
            let more = if sites.len() > MOST_SITES_LISTED { " …" } else { "" };
            format!("the sites are {}{more}", listed(&sites[..sites.len().min(MOST_SITES_LISTED)]))
        }
        Invalid::SiteUsedTwice(_) => "name each site once".into(),
        Invalid::FluidCount { .. } => "name fewer sites, or give more fluids with --fluids".into(),
        _ if question.barred().is_empty() => "give fewer with --fluids".into(),
        _ => format!("--without bars {} of its {}", question.barred().len(), plural(sites.len(), "site")),
    }
}

/// ` with --green r1c4`, to follow what is said of `garden`, if it has a question.
pub(crate) fn with(garden: &Garden) -> String {
    if garden.question().is_empty() { String::new() } else { format!(" with {:#}", garden.question()) }
}
