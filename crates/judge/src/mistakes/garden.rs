//! Garden solvers that have one rule wrong: the usual queue of cells, with one change.

use std::collections::VecDeque;

use gridwave_core::{Cell, Garden, Soil, Stop, Stopped};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum WrongRule {
    SeparateSearches,
    /// A flower passes on the colour that reached it first.
    FlowersSpreadColour,
    /// A flower spreads as if it were a third fluid.
    FlowersSpreadThemselves,
    /// Each arrival of the second colour counts.
    CountsEachRival,
    /// Each arrival at a flower in its own second counts.
    CountsEachArrival,
    IgnoresTime,
    LeavesFluid,
    UnusedSitesBlock,
}

/// Which fluids enter the queue first. Under the true rules it makes no difference.
#[derive(Clone, Copy, Debug)]
enum First {
    Green,
    Red,
    InReadingOrder,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Model {
    /// Follows "a solver".
    pub(super) description: &'static str,
    fault: WrongRule,
    first: First,
}

pub(super) fn models() -> impl Iterator<Item = Model> {
    const SPREADS: &str = "in which flowers keep spreading";
    const TWICE: &str = "that counts a flower twice when a third stream reaches it";
    const ANY_ORDER: &[First] = &[First::Green, First::Red, First::InReadingOrder];
    let one_order = &ANY_ORDER[..1];
    let faults = [
        (
            WrongRule::SeparateSearches,
            one_order,
            "that compares two separate searches, one for each colour, as if flowers kept spreading both",
        ),
        (WrongRule::FlowersSpreadColour, ANY_ORDER, SPREADS),
        (WrongRule::FlowersSpreadThemselves, ANY_ORDER, SPREADS),
        (WrongRule::CountsEachRival, ANY_ORDER, TWICE),
        (WrongRule::CountsEachArrival, ANY_ORDER, TWICE),
        (WrongRule::IgnoresTime, ANY_ORDER, "that ignores arrival time, and grows a flower wherever the colours touch"),
        (WrongRule::LeavesFluid, one_order, "that may leave some fluid unused"),
        (WrongRule::UnusedSitesBlock, one_order, "in which unused sites block the fluids"),
    ];
    faults
        .into_iter()
        .flat_map(|(fault, orders, description)| orders.iter().map(move |&first| Model { description, fault, first }))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Colour {
    Green,
    Red,
    Neither,
}

#[derive(Clone, Copy, Debug)]
struct Reached {
    colour: Colour,
    second: u32,
    is_flower: bool,
}

impl Model {
    pub(super) fn answer(self, garden: &Garden, stop: &Stop) -> Result<u32, Stopped> {
        // Sites are tried one a level, so a garden far beyond the contest's is not attempted.
        if garden.sites().len() > 64 {
            return Err(Stopped::OutOfTime);
        }
        self.best(garden, garden.sites(), [garden.green(), garden.red()], &mut Vec::new(), stop)
    }

    /// The most flowers with the fluids `left` put on `sites`, beside those `placed`.
    fn best(
        self,
        garden: &Garden,
        sites: &[Cell],
        left: [usize; 2],
        placed: &mut Vec<(Colour, Cell)>,
        stop: &Stop,
    ) -> Result<u32, Stopped> {
        if sites.len() < left[0] + left[1] && self.fault != WrongRule::LeavesFluid {
            return Ok(0);
        }
        let Some((&site, rest)) = sites.split_first().filter(|_| left != [0, 0]) else {
            return stop.check().map(|()| self.flowers(garden, placed.clone()));
        };
        let mut best = self.best(garden, rest, left, placed, stop)?;
        for colour in [Colour::Green, Colour::Red].into_iter().filter(|&colour| left[colour as usize] > 0) {
            let mut left = left;
            left[colour as usize] -= 1;
            placed.push((colour, site));
            best = best.max(self.best(garden, rest, left, placed, stop)?);
            placed.pop();
        }
        Ok(best)
    }

    fn flowers(self, garden: &Garden, mut placed: Vec<(Colour, Cell)>) -> u32 {
        match self.first {
            First::Green => placed.sort(),
            First::Red => placed.sort_by_key(|&(colour, _)| colour != Colour::Red),
            First::InReadingOrder => {}
        }
        if self.fault != WrongRule::SeparateSearches {
            return self.spread(garden, &placed).0;
        }
        let (green, red) = placed.split_at(garden.green());
        let seconds = |placed| self.spread(garden, placed).1.into_iter().map(|cell| cell.map(|reached| reached.second));
        seconds(green).zip(seconds(red)).filter(|(green, red)| green.is_some() && green == red).count() as u32
    }

    /// The flowers counted, and what reached each cell.
    fn spread(self, garden: &Garden, placed: &[(Colour, Cell)]) -> (u32, Vec<Option<Reached>>) {
        let index = |cell: Cell| cell.row * garden.cols() + cell.col;
        let mut cells = vec![None; garden.rows() * garden.cols()];
        placed
            .iter()
            .for_each(|&(colour, site)| cells[index(site)] = Some(Reached { colour, second: 0, is_flower: false }));
        let mut queue: VecDeque<Cell> = placed.iter().map(|&(_, site)| site).collect();
        let mut flowers = 0;
        while let Some(cell) = queue.pop_front() {
            let Some(Reached { colour, second, is_flower }) = cells[index(cell)] else { continue };
            let colour = match self.fault {
                WrongRule::FlowersSpreadThemselves if is_flower => Colour::Neither,
                _ if is_flower && self.fault != WrongRule::FlowersSpreadColour => continue,
                _ => colour,
            };
            for next in cell.neighbours(garden.rows(), garden.cols()) {
                match (garden.soil(next), &mut cells[index(next)]) {
                    (Soil::Lake, _) => {}
                    (Soil::Site, None) if self.fault == WrongRule::UnusedSitesBlock => {}
                    (_, free @ None) => {
                        *free = Some(Reached { colour, second: second + 1, is_flower: false });
                        queue.push_back(next);
                    }
                    (_, Some(met)) if met.second == second + 1 || self.fault == WrongRule::IgnoresTime => {
                        let is_rival = met.colour != colour && met.colour.max(colour) != Colour::Neither;
                        flowers += u32::from(match self.fault {
                            WrongRule::CountsEachRival => is_rival,
                            WrongRule::CountsEachArrival => is_rival || met.is_flower,
                            _ => is_rival && !met.is_flower,
                        });
                        met.is_flower |= is_rival;
                    }
                    _ => {}
                }
            }
        }
        (flowers, cells)
    }
}
