//! What the system tells a server.

use futures_util::Stream;

/// Ctrl-C, and whatever the system sends to stop a service.
pub struct Signals {
    #[cfg(unix)]
    streams: (tokio::signal::unix::Signal, tokio::signal::unix::Signal),
    #[cfg(windows)]
    streams: (tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlClose),
}

impl Signals {
    pub fn listen() -> std::io::Result<Signals> {
        #[cfg(unix)]
        let streams = {
            use tokio::signal::unix::{SignalKind, signal};
            (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
        };
        #[cfg(windows)]
        let streams = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
        Ok(Signals { streams })
    }

    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.streams.0.recv() => {}
            _ = self.streams.1.recv() => {}
        }
    }
}

/// SIGHUP, which asks for a reload.
#[cfg(unix)]
pub fn hang_ups() -> std::io::Result<impl Stream<Item = ()>> {
    let mut signal = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
    Ok(futures_util::stream::poll_fn(move |context| signal.poll_recv(context)))
}

/// Windows has no such signal. `/reload` and the console do the same.
#[cfg(not(unix))]
pub fn hang_ups() -> std::io::Result<impl Stream<Item = ()>> {
    Ok(futures_util::stream::empty())
}
