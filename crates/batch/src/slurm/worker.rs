//! The program that `srun` starts.

use std::io;
use std::time::Duration;

use gridwave_cluster::{Post, cpus};
use gridwave_core::{Engine, Problem, Settings};
use gridwave_search::Helper;

use super::messages::{Brief, Request};

/// Works for the driver at the other end of standard input and output, until it hangs up.
pub fn serve(settings: &Settings) -> io::Result<()> {
    let mut post = Post::open(io::stdin().lock())?;
    while let Some(Brief { garden, engine }) = post.briefing()? {
        let (Ok(Problem::Garden(garden)), Some(engine)) = (garden.parse(), Engine::named(&engine)) else {
            return Err(io::Error::other("the worker cannot read its garden"));
        };
        let helper = Helper::new(&garden, settings.clone().with_engine(engine), cpus());
        post.serve(|Request { piece, millis }| helper.work(piece, Duration::from_millis(millis)))?;
    }
    Ok(())
}
