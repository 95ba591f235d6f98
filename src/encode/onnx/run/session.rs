//! One ONNX Runtime session that every thread runs at once.
//!
//! This module uses `ort`'s C bindings, because `ort::Session` has two limits that ONNX Runtime
//! does not. Running one takes `&mut self`, so each thread would need its own copy of the weights.
//! And making one takes the process's only `ort` environment, which belongs to the host.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;
use std::{ptr, slice};

use ort::value::{DynValue, TensorElementType};
use ort::{AsPointer, Error, Result, api, sys};

use crate::encode::onnx::device::Device;

/// Calls a function of the C API and checks its status. Needs an `unsafe` block.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        Error::result_from_status((api().$function)($($argument),*))
    };
}

/// The attention kernels that CUDA may use, as bits: flash (1), memory-efficient (2) and plain (16).
/// On an H100 the default is cuDNN's kernel, which builds a graph for each new shape of batch.
const ATTENTION_KERNELS: &CStr = c"19";

/// An object of the C API, released when dropped.
struct Owned<T> {
    pointer: *mut T,
    release: unsafe extern "system" fn(*mut T),
}

impl<T> Owned<T> {
    /// An empty slot for a `Create` function to fill.
    fn slot(release: unsafe extern "system" fn(*mut T)) -> Owned<T> {
        Owned { pointer: ptr::null_mut(), release }
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        if !self.pointer.is_null() {
            // SAFETY: the runtime made the object, and nothing else releases it.
            unsafe { (self.release)(self.pointer) }
        }
    }
}

/// A counted reference to the runtime's global state. The library must be loaded first.
pub(super) struct Environment(Owned<sys::OrtEnv>);

// SAFETY: ONNX Runtime shares one environment among all threads, and guards it itself.
unsafe impl Send for Environment {}
// SAFETY: as above.
unsafe impl Sync for Environment {}

impl Environment {
    /// Starts the runtime with logging and telemetry off. The runtime sends one event while
    /// starting, which only an environment variable can stop: see docs/models.md.
    pub fn new() -> Result<Environment> {
        type CText = *const c_char;
        extern "system" fn discard(
            _: *mut c_void,
            _: sys::OrtLoggingLevel,
            _: CText,
            _: CText,
            _: CText,
            _: CText,
        ) {
        }

        let level = sys::OrtLoggingLevel::ORT_LOGGING_LEVEL_FATAL;
        let name = c"termbridge".as_ptr();
        let mut environment = Owned::slot(api().ReleaseEnv);
        // SAFETY: the name is static, the logger reads nothing, and the slot is filled before use.
        unsafe {
            let slot = &raw mut environment.pointer;
            call!(CreateEnvWithCustomLogger(discard, ptr::null_mut(), level, name, slot))?;
            call!(DisableTelemetryEvents(environment.pointer))?;
        }
        Ok(Environment(environment))
    }

    /// Settings for a session on the device. Fails if CUDA is asked for and cannot start.
    pub fn options(&'static self, device: Device) -> Result<Options> {
        let mut options = Owned::slot(api().ReleaseSessionOptions);
        // SAFETY: each slot is filled before use, and the runtime copies the CUDA settings.
        unsafe {
            call!(CreateSessionOptions(&raw mut options.pointer))?;
            // Parallel batches beat parallel operators, and leave the threads to the host.
            call!(SetIntraOpNumThreads(options.pointer, 1))?;
            // A pattern is kept for each shape of batch, and there are thousands.
            call!(DisableMemPattern(options.pointer))?;
            if device == Device::Cuda {
                let mut cuda = Owned::slot(api().ReleaseCUDAProviderOptions);
                call!(CreateCUDAProviderOptions(&raw mut cuda.pointer))?;
                let (key, value) = (c"sdpa_kernel".as_ptr(), ATTENTION_KERNELS.as_ptr());
                call!(UpdateCUDAProviderOptions(cuda.pointer, &key, &value, 1))?;
                call!(SessionOptionsAppendExecutionProvider_CUDA_V2(
                    options.pointer,
                    cuda.pointer
                ))?;
            }
        }
        Ok(Options { environment: self, options })
    }
}

pub(super) struct Options {
    environment: &'static Environment,
    options: Owned<sys::OrtSessionOptions>,
}

impl Options {
    pub fn load(self, graph: &Path) -> Result<Session> {
        let (environment, path) = (self.environment.0.pointer, system_string(graph));
        let mut session = Owned::slot(api().ReleaseSession);
        // SAFETY: the path ends in a nul, and the environment is never released.
        unsafe {
            let slot = &raw mut session.pointer;
            call!(CreateSession(environment, path.as_ptr().cast(), self.options.pointer, slot))?;
        }
        Ok(Session(session))
    }

    pub fn load_bytes(self, graph: &[u8]) -> Result<Session> {
        let (environment, bytes) = (self.environment.0.pointer, graph.as_ptr().cast());
        let mut session = Owned::slot(api().ReleaseSession);
        // SAFETY: the runtime copies the graph, and the environment is never released.
        unsafe {
            let (options, slot) = (self.options.pointer, &raw mut session.pointer);
            call!(CreateSessionFromArray(environment, bytes, graph.len(), options, slot))?;
        }
        Ok(Session(session))
    }
}

pub(super) struct Session(Owned<sys::OrtSession>);

// SAFETY: a session is tied to no thread.
unsafe impl Send for Session {}
// SAFETY: `Run` is all that is called, and the CPU and CUDA providers allow concurrent runs.
unsafe impl Sync for Session {}

impl Session {
    /// Runs the graph on the calling thread, and returns the output's shape and numbers.
    pub fn run(&self, inputs: &[(&CStr, DynValue)], output: &CStr) -> Result<(Vec<i64>, Vec<f32>)> {
        let (names, values): (Vec<_>, Vec<_>) =
            inputs.iter().map(|(name, value)| (name.as_ptr(), value.ptr())).unzip();
        let (session, count) = (self.0.pointer, inputs.len());
        let mut result = Owned::slot(api().ReleaseValue);
        // SAFETY: both arrays have `count` live entries, and one output fills one slot.
        unsafe {
            let (names, values, slot) = (names.as_ptr(), values.as_ptr(), &raw mut result.pointer);
            call!(Run(session, ptr::null(), names, values, count, &output.as_ptr(), 1, slot))?;
        }
        read_floats(&result)
    }
}

fn read_floats(tensor: &Owned<sys::OrtValue>) -> Result<(Vec<i64>, Vec<f32>)> {
    let mut info = Owned::slot(api().ReleaseTensorTypeAndShapeInfo);
    let (mut element, mut rank) = (TensorElementType::Undefined.into(), 0);
    let (mut count, mut data) = (0, ptr::null_mut());
    // SAFETY: each slot is filled before use, and `shape` has room for `rank` sizes. Outputs are in
    // host memory, and this one is read only once it is known to hold `count` floats.
    unsafe {
        call!(GetTensorTypeAndShape(tensor.pointer, &raw mut info.pointer))?;
        call!(GetTensorElementType(info.pointer, &raw mut element))?;
        call!(GetTensorShapeElementCount(info.pointer, &raw mut count))?;
        if element != TensorElementType::Float32.into() || count == 0 {
            return Err(Error::new("its output holds no 32-bit floats"));
        }
        call!(GetDimensionsCount(info.pointer, &raw mut rank))?;
        let mut shape = vec![0; rank];
        call!(GetDimensions(info.pointer, shape.as_mut_ptr(), rank))?;
        call!(GetTensorMutableData(tensor.pointer, &raw mut data))?;
        Ok((shape, slice::from_raw_parts(data.cast::<f32>(), count).to_vec()))
    }
}

#[cfg(windows)]
fn system_string(path: &Path) -> Vec<u16> {
    std::os::windows::ffi::OsStrExt::encode_wide(path.as_os_str()).chain([0]).collect()
}

#[cfg(not(windows))]
fn system_string(path: &Path) -> Vec<u8> {
    [path.as_os_str().as_encoded_bytes(), &[0]].concat()
}
