//! Where a model runs, and with what numbers.

use std::path::Path;
use std::str::FromStr;
use std::sync::OnceLock;
use std::{env, fmt};

use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};
use crate::remedy::Remedy;

/// The processor that encodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Device {
    /// CUDA if a trial run on the GPU succeeds, or else the CPU. On a machine with an NVIDIA
    /// driver, a fetch gets the runtime for both.
    Auto,
    /// The CPU, on the current rayon pool.
    Cpu,
    /// The first NVIDIA GPU. On a machine without one, encoding fails and never falls back to the
    /// CPU.
    Cuda,
}

/// The kind of number that a model computes with. Every precision gives vectors of the same space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Precision {
    /// 8-bit integers with a scale for each token. This is the CPU's default, and runs nowhere
    /// else.
    Int8,
    /// Half-precision floats. CUDA's default.
    Fp16,
    /// Single-precision floats, as the model was trained.
    Fp32,
}

impl Precision {
    pub(super) const ALL: &[Precision] = &[Precision::Int8, Precision::Fp16, Precision::Fp32];
}

impl Device {
    /// The precisions that a fetch keeps on disk. Adding one takes a new download, so whoever asks for
    /// more than a device's own gets them all.
    #[cfg(feature = "fetch")]
    pub(crate) fn stored_precisions(self, asked: Option<Precision>) -> &'static [Precision] {
        match (asked, self) {
            (None | Some(Precision::Fp16), Device::Cuda) => &[Precision::Fp16],
            (None, Device::Auto) if has_nvidia_driver() => &[Precision::Int8, Precision::Fp16],
            (None | Some(Precision::Int8), _) => &[Precision::Int8],
            (Some(_), _) => Precision::ALL,
        }
    }

    /// The precisions that the device can run, fastest first.
    pub(super) fn precisions(self) -> &'static [Precision] {
        match self {
            Device::Cuda => &[Precision::Fp16, Precision::Fp32],
            Device::Cpu | Device::Auto => &[Precision::Int8, Precision::Fp32, Precision::Fp16],
        }
    }

    /// Fails for [`Device::Cuda`] on a machine that shows no NVIDIA driver. The check loads no
    /// library.
    ///
    /// ```
    /// assert!(termbridge::Device::Cpu.check().is_ok());
    /// ```
    pub fn check(self) -> Result<()> {
        if self == Device::Cuda && !has_nvidia_driver() {
            let message = "CUDA was asked for, but this machine shows no NVIDIA GPU; use the CPU";
            return Err(Error::new(ErrorKind::Device, message).with_remedy(Remedy::Cpu));
        }
        Ok(())
    }
}

/// Notes that this process uses CUDA, and fails in a fork of one that did. The driver does not
/// survive a fork, and a call of it would hang or fail with a message that names no cause.
pub(super) fn claim_cuda() -> Result<()> {
    static OWNER: OnceLock<u32> = OnceLock::new();
    claim(&OWNER, std::process::id())
}

fn claim(owner: &OnceLock<u32>, process: u32) -> Result<()> {
    if *owner.get_or_init(|| process) == process {
        return Ok(());
    }
    let message = "CUDA was started before this process was forked, and cannot be used in it; \
                   load the model only after the fork, or use the CPU";
    Err(Error::new(ErrorKind::Device, message).with_remedy(Remedy::Cpu))
}

pub(super) fn has_nvidia_driver() -> bool {
    if cfg!(windows) {
        env::var_os("SystemRoot")
            .is_some_and(|root| Path::new(&root).join("System32/nvcuda.dll").exists())
    } else {
        ["/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so.1"].iter().any(|at| Path::new(at).exists())
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Device> {
        crate::name::parse(name, "a device", "auto, cpu or cuda")
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Precision {
    type Err = Error;

    fn from_str(name: &str) -> Result<Precision> {
        crate::name::parse(name, "a precision", "int8, fp16 or fp32")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuda_is_refused_in_a_fork_of_the_process_that_started_it() {
        let owner = OnceLock::new();
        assert!(claim(&owner, 7).is_ok() && claim(&owner, 7).is_ok());
        let error = claim(&owner, 8).unwrap_err();
        assert!(error.kind() == ErrorKind::Device && error.to_string().contains("after the fork"));
    }

    #[test]
    fn names_are_read_and_written_in_lower_case() {
        assert_eq!(format!("{:<5}{}", Device::Cuda, Precision::Fp16), "cuda fp16");
        assert_eq!("auto".parse::<Device>().unwrap(), Device::Auto);
        assert_eq!("int8".parse::<Precision>().unwrap(), Precision::Int8);
        assert!("gpu".parse::<Device>().unwrap_err().to_string().contains("auto, cpu or cuda"));
    }
}
