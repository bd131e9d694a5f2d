//! What the system tells a server.

use futures_util::Stream;
#[cfg(unix)]
use tokio::signal::unix;
#[cfg(windows)]
use tokio::signal::windows;

/// Ctrl-C, and whatever the system sends to stop a service.
#[cfg(unix)]
pub struct Signals {
    interrupt: unix::Signal,
    terminate: unix::Signal,
}

#[cfg(unix)]
impl Signals {
    pub fn listen() -> std::io::Result<Signals> {
        Ok(Signals {
            interrupt: unix::signal(unix::SignalKind::interrupt())?,
            terminate: unix::signal(unix::SignalKind::terminate())?,
        })
    }

    /// Waits until the server is to save and stop.
    pub async fn stop(&mut self) {
        self.interruption().await;
    }

    /// Waits for a signal with which an admin may cut a stop short.
    pub async fn interruption(&mut self) {
        tokio::select! {
            _ = self.interrupt.recv() => {}
            _ = self.terminate.recv() => {}
        }
    }
}

/// Ctrl-C, Ctrl-Break, and the end of the window, the session or the system.
///
/// After one of the last three, tokio keeps Windows waiting until the process ends or its time is up.
#[cfg(windows)]
pub struct Signals {
    ctrl_c: windows::CtrlC,
    ctrl_break: windows::CtrlBreak,
    close: windows::CtrlClose,
    logoff: windows::CtrlLogoff,
    shutdown: windows::CtrlShutdown,
}

#[cfg(windows)]
impl Signals {
    pub fn listen() -> std::io::Result<Signals> {
        Ok(Signals {
            ctrl_c: windows::ctrl_c()?,
            ctrl_break: windows::ctrl_break()?,
            close: windows::ctrl_close()?,
            logoff: windows::ctrl_logoff()?,
            shutdown: windows::ctrl_shutdown()?,
        })
    }

    /// Waits until the server is to save and stop.
    pub async fn stop(&mut self) {
        tokio::select! {
            _ = self.ctrl_c.recv() => {}
            _ = self.ctrl_break.recv() => {}
            _ = self.close.recv() => {}
            _ = self.logoff.recv() => {}
            _ = self.shutdown.recv() => {}
        }
    }

    /// Waits for a key with which an admin may cut a stop short. The system's own events may come in a row, and
    /// must not cost the last save.
    pub async fn interruption(&mut self) {
        tokio::select! {
            _ = self.ctrl_c.recv() => {}
            _ = self.ctrl_break.recv() => {}
        }
    }
}

/// SIGHUP, which asks for a reload.
#[cfg(unix)]
pub fn hang_ups() -> std::io::Result<impl Stream<Item = ()>> {
    let mut signal = unix::signal(unix::SignalKind::hangup())?;
    Ok(futures_util::stream::poll_fn(move |context| signal.poll_recv(context)))
}

/// Windows has no such signal. `/reload` and the console do the same.
#[cfg(not(unix))]
pub fn hang_ups() -> std::io::Result<impl Stream<Item = ()>> {
    Ok(futures_util::stream::empty())
}
