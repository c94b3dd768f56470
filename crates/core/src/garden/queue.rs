//! The standard method for one placement: a breadth-first search with a time and a colour per cell.

use crate::{Cell, Garden, Soil};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Occupant {
    Free,
    Green,
    Red,
    /// A lake, a flower or the border: nothing enters it and nothing leaves.
    Closed,
}

/// Counts the flowers of one placement after another, reusing its buffers.
#[derive(Debug)]
pub struct QueueEngine {
    stride: usize,
    sites: Vec<usize>,
    blank: Vec<Occupant>,
    occupants: Vec<Occupant>,
    arrivals: Vec<u32>,
    queue: Vec<u32>,
}

impl QueueEngine {
    /// Prepares for `garden`.
    pub fn new(garden: &Garden) -> Self {
        let stride = garden.cols() + 1;
        let index = |cell: Cell| (cell.row + 1) * stride + cell.col;
        let mut blank = vec![Occupant::Closed; (garden.rows() + 2) * stride];
        for cell in Cell::all(garden.rows(), garden.cols()).filter(|&cell| garden.soil(cell) != Soil::Lake) {
            blank[index(cell)] = Occupant::Free;
        }
        let sites = garden.sites().iter().map(|&site| index(site)).collect();
        Self { stride, sites, occupants: blank.clone(), arrivals: vec![0; blank.len()], blank, queue: Vec::new() }
    }

    /// The flowers that grow with fluids on these sites, given by their numbers in reading order.
    /// It takes one pass over the cells, and panics on a number that is no site's.
    pub fn flowers(&mut self, green: &[usize], red: &[usize]) -> u32 {
        let Self { stride, sites, blank, occupants, arrivals, queue } = self;
        occupants.copy_from_slice(blank);
        queue.clear();
        for (chosen, colour) in [(green, Occupant::Green), (red, Occupant::Red)] {
            for at in chosen.iter().map(|&site| sites[site]) {
                (occupants[at], arrivals[at]) = (colour, 0);
                queue.push(at as u32);
            }
        }
        let (mut flowers, mut head) = (0, 0);
        while let Some(at) = queue.get(head).map(|&at| at as usize) {
            head += 1;
            let (colour, second) = (occupants[at], arrivals[at] + 1);
            let rival = match colour {
                Occupant::Green => Occupant::Red,
                Occupant::Red => Occupant::Green,
                _ => continue,
            };
            for next in [at - 1, at + 1, at - *stride, at + *stride] {
                if occupants[next] == Occupant::Free {
                    (occupants[next], arrivals[next]) = (colour, second);
                    queue.push(next as u32);
                } else if occupants[next] == rival && arrivals[next] == second {
                    occupants[next] = Occupant::Closed;
                    flowers += 1;
                }
            }
        }
        flowers
    }
}
