//! A shard on disk: a matrix with a row for each term, and beside it a JSON file that lists them.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use half::{bf16, f16};
use ndarray::Array2;
use npyz::{NpyFile, Order, WriterBuilder};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use crate::error::{Error, IoContext, Result};
use crate::format::Output;
use crate::format::io::input;
use crate::term::Lang;

/// What a matrix does not say about itself.
#[derive(Serialize, Deserialize)]
pub(crate) struct Listing {
    pub model: Option<String>,
    pub fingerprint: String,
    pub lang: Lang,
    pub terms: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Container {
    Npy,
    Safetensors,
}

impl Container {
    pub fn of(path: &Path) -> Result<Container> {
        match &*input::extension(path) {
            "npy" if !input::is_gzip(path) => Ok(Container::Npy),
            "safetensors" if !input::is_gzip(path) => Ok(Container::Safetensors),
            _ => Err(Error::invalid("a shard is named .npy or .safetensors; give such a name")
                .within(path.display())),
        }
    }
}

fn listing_path(matrix: &Path) -> PathBuf {
    matrix.with_added_extension("json")
}

pub(crate) fn read_listing(matrix: &Path) -> Result<Listing> {
    Container::of(matrix)?;
    fs::metadata(matrix).cannot("open", matrix)?;
    let path = listing_path(matrix);
    let remedy = "a shard needs it, with its \"fingerprint\", \"lang\" and \"terms\"";
    if !path.exists() {
        return Err(Error::invalid(format!("there is no {}; {remedy}", path.display())));
    }
    let bytes = fs::read(&path).cannot("read", &path)?;
    let listing = match UTF_8.decode(&bytes) {
        (_, encoding, true) => Err(format!("it is not {}", encoding.name())),
        (text, ..) => serde_json::from_str(&text).map_err(|cause| cause.to_string()),
    };
    listing.map_err(|cause| Error::invalid(format!("{}: {cause}; {remedy}", path.display())))
}

/// Calls `visit` with each of the matrix's rows, which must be so many.
pub(crate) fn read_rows(
    path: &Path,
    rows: usize,
    mut visit: impl FnMut(&[f32]) -> Result<()>,
) -> Result<()> {
    let (container, bytes) = (Container::of(path)?, fs::read(path).cannot("read", path)?);
    let mut read = || {
        let (shape, kind, data) = match container {
            Container::Npy => in_npy(&bytes)?,
            Container::Safetensors => in_safetensors(&bytes)?,
        };
        let (size, number) = element(kind)?;
        let width = match shape[..] {
            [height, width] if height == rows && width > 0 => width,
            _ => {
                return Err(Error::invalid(format!(
                    "its shape is {shape:?}, but {} lists {rows} terms; give one row for each",
                    listing_path(path).display(),
                )));
            }
        };
        let row_bytes = width.saturating_mul(size);
        if rows.checked_mul(row_bytes) != Some(data.len()) {
            return Err(unreadable("its length does not fit its shape"));
        }
        let floats = |row: &[u8]| row.chunks_exact(size).map(number).collect::<Vec<_>>();
        data.chunks_exact(row_bytes).try_for_each(|row| visit(&floats(row)))
    };
    read().map_err(|error| error.within(path.display()))
}

/// The bytes of one number, and how to read them.
type NumberType = (usize, fn(&[u8]) -> f32);

/// The shape of a matrix, the type of its numbers, and their bytes.
type RawMatrix<'a> = (Vec<usize>, Dtype, &'a [u8]);

fn in_npy(mut data: &[u8]) -> Result<RawMatrix<'_>> {
    let header = NpyFile::new(&mut data).map_err(unreadable)?;
    if header.order() != Order::C {
        return Err(Error::invalid("it is in Fortran order; save numpy.ascontiguousarray of it"));
    }
    let kind = match header.dtype().descr().trim_matches('\'') {
        "|i1" | "<i1" => Dtype::I8,
        "<f2" => Dtype::F16,
        "<f4" => Dtype::F32,
        "<f8" => Dtype::F64,
        other => return Err(not_numbers(other)),
    };
    Ok((header.shape().iter().map(|&size| size as usize).collect(), kind, data))
}

fn in_safetensors(bytes: &[u8]) -> Result<RawMatrix<'_>> {
    match &SafeTensors::deserialize(bytes).map_err(unreadable)?.tensors()[..] {
        [(_, only)] => Ok((only.shape().to_vec(), only.dtype(), only.data())),
        all => {
            Err(Error::invalid(format!("it holds {} tensors; save the vectors alone", all.len())))
        }
    }
}

fn element(kind: Dtype) -> Result<NumberType> {
    use bytemuck::pod_read_unaligned as read;
    Ok(match kind {
        Dtype::I8 => (1, |bytes| read::<i8>(bytes).into()),
        Dtype::F16 => (2, |bytes| read::<f16>(bytes).into()),
        Dtype::BF16 => (2, |bytes| read::<bf16>(bytes).into()),
        Dtype::F32 => (4, read::<f32>),
        Dtype::F64 => (8, |bytes| read::<f64>(bytes) as f32),
        other => return Err(not_numbers(other)),
    })
}

fn not_numbers(kind: impl Display) -> Error {
    Error::invalid(format!(
        "it holds numbers of the type {kind}; save little-endian floats or int8"
    ))
}

fn unreadable(cause: impl Display) -> Error {
    Error::invalid(format!("it cannot be read ({cause}); copy or write the shard again"))
}

pub(crate) fn write(path: &Path, listing: &Listing, values: &Array2<i8>) -> Result<()> {
    let (container, (rows, width)) = (Container::of(path)?, values.dim());
    // The listing goes first and comes back last, so that it never stands beside another matrix.
    let listing_path = listing_path(path);
    if listing_path.exists() {
        fs::remove_file(&listing_path).cannot("replace", &listing_path)?;
    }
    Output::new(path).write(|out: &mut dyn Write| match container {
        Container::Npy => {
            let options =
                npyz::WriteOptions::new().default_dtype().shape(&[rows as u64, width as u64]);
            let mut matrix = options.writer(out).begin_nd()?;
            matrix.extend(values.iter().copied())?;
            matrix.finish()
        }
        Container::Safetensors => {
            let bytes = Vec::from_iter(values.iter().map(|value| value.cast_unsigned()));
            let tensor = TensorView::new(Dtype::I8, vec![rows, width], &bytes);
            let bytes =
                tensor.and_then(|tensor| safetensors::serialize([("vectors", tensor)], None));
            out.write_all(&bytes.map_err(io::Error::other)?)
        }
    })?;
    Output::new(listing_path).write(|out| Ok(serde_json::to_writer_pretty(out, listing)?))
}
