//! Work on a thread of its own, with progress and a way to cancel it.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread::JoinHandle,
};

use crate::platform::{Panic, catch_panic};

pub struct Handle {
    pub cancel: AtomicBool,
    progress: Mutex<(f32, String)>,
    context: egui::Context,
}

impl Handle {
    pub fn report(&self, share: f32, text: String) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = (share, text);
        self.context.request_repaint_after_secs(0.2);
    }
}

/// Dropping it cancels the work and waits for it to clear up.
pub struct Job<T> {
    handle: Arc<Handle>,
    outcome: mpsc::Receiver<Result<T, Panic>>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(
        context: &egui::Context,
        work: impl FnOnce(&Handle) -> T + Send + 'static,
    ) -> Self {
        let handle = Arc::new(Handle {
            cancel: AtomicBool::new(false),
            progress: Mutex::default(),
            context: context.clone(),
        });
        let ((sender, outcome), shared) = (mpsc::channel(), handle.clone());
        let thread = std::thread::spawn(move || {
            _ = sender.send(catch_panic(|| work(&shared)));
            shared.context.request_repaint();
        });
        Self { handle, outcome, thread: Some(thread) }
    }

    /// Takes the outcome of a job that has ended, and empties its slot.
    pub fn finished(slot: &mut Option<Self>) -> Option<Result<T, Panic>> {
        slot.as_ref()?.outcome.try_recv().ok().inspect(|_| *slot = None)
    }

    /// A progress bar and a Cancel button.
    pub fn show(&self, ui: &mut egui::Ui) {
        let (share, text) =
            self.handle.progress.lock().unwrap_or_else(PoisonError::into_inner).clone();
        ui.horizontal(|ui| {
            if ui.button("Cancel").clicked() {
                self.handle.cancel.store(true, Ordering::Relaxed);
            }
            ui.add(egui::ProgressBar::new(share).text(text)).accessible_name("Progress");
        });
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.handle.cancel.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}
