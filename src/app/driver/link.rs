//! The interface's end of the driver's thread.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::JoinHandle,
};

use super::{Driver, Edit, Notice, Report, Request};

struct Mailbox {
    report: Report,
    notices: Vec<Notice>,
}

pub struct Link {
    requests: Option<Sender<Request>>,
    sent: u64,
    mailbox: Arc<Mutex<Mailbox>>,
    thread: Option<JoinHandle<()>>,
}

impl Link {
    /// Starts the thread. It calls `wake` whenever there is something new to show.
    pub fn start(mut driver: Driver, wake: impl Fn() + Send + 'static) -> Self {
        let (requests, inbox) = mpsc::channel();
        let mailbox =
            Arc::new(Mutex::new(Mailbox { report: driver.report(), notices: Vec::new() }));
        let shared = mailbox.clone();
        let thread = std::thread::spawn(move || {
            serve(&mut driver, &inbox, |driver| {
                let report = driver.report();
                let mut mailbox = shared.lock().unwrap_or_else(PoisonError::into_inner);
                mailbox.report = report;
                mailbox.notices.append(&mut driver.notices);
                drop(mailbox);
                wake();
            });
        });
        Self { requests: Some(requests), sent: 0, mailbox, thread: Some(thread) }
    }

    pub fn send(&mut self, request: Request) {
        self.sent += u64::from(
            self.requests.as_ref().is_some_and(|requests| requests.send(request).is_ok()),
        );
    }

    /// Whether a report takes every request into account.
    pub fn is_current(&self, report: &Report) -> bool {
        report.handled == self.sent
    }

    pub fn peek(&self) -> Report {
        self.mailbox.lock().unwrap_or_else(PoisonError::into_inner).report.clone()
    }

    pub fn receive(&self) -> (Report, Vec<Notice>) {
        let mut mailbox = self.mailbox.lock().unwrap_or_else(PoisonError::into_inner);
        (mailbox.report.clone(), std::mem::take(&mut mailbox.notices))
    }

    /// Waits for the driver to finish its requests, its recording and its autosave.
    pub fn close(&mut self) {
        self.requests = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.close();
    }
}

fn serve(driver: &mut Driver, inbox: &Receiver<Request>, publish: impl Fn(&mut Driver)) {
    let mut heard = true;
    loop {
        if driver.work() || heard {
            publish(driver);
        }
        let first = match driver.rest() {
            Some(rest) => inbox.recv_timeout(rest),
            None => inbox.recv().map_err(Into::into),
        };
        if first == Err(RecvTimeoutError::Disconnected) {
            driver.close();
            return publish(driver);
        }
        let requests: Vec<_> = first.into_iter().chain(inbox.try_iter()).collect();
        heard = !requests.is_empty();
        let mut requests = requests.into_iter().peekable();
        while let Some(request) = requests.next() {
            // A dragged slider asks for more rewinds than a large board can make.
            let is_rewind = |request: &Request| matches!(request, Request::Edit(Edit::Rewind(_)));
            driver.handled += 1;
            if !(is_rewind(&request) && requests.peek().is_some_and(is_rewind)) {
                driver.handle(request);
            }
        }
    }
}
