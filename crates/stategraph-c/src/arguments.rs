//! Reading what the host passes. Each pointer must be null, or valid for as long as the result is used.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use stategraph::InstanceId;

use crate::status::sgr_status::SGR_BAD_ARGUMENT;
use crate::status::{Failure, Result};

pub fn null(what: &str) -> Failure {
    SGR_BAD_ARGUMENT.because(format!("`{what}` is null"))
}

pub fn instance(id: u64) -> InstanceId {
    InstanceId::from_number(id)
}

pub fn utf8<'a>(bytes: &'a [u8], what: &str) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|cause| SGR_BAD_ARGUMENT.because(format!("`{what}` is not UTF-8: {cause}")))
}

pub unsafe fn text<'a>(pointer: *const c_char, what: &str) -> Result<&'a str> {
    optional_text(pointer, what)?.ok_or_else(|| null(what))
}

pub unsafe fn optional_text<'a>(pointer: *const c_char, what: &str) -> Result<Option<&'a str>> {
    (!pointer.is_null()).then(|| utf8(CStr::from_ptr(pointer).to_bytes(), what)).transpose()
}

/// An empty array may be null.
pub unsafe fn array<'a, T>(pointer: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    Ok(array_start(pointer.cast_mut(), count, what)?.as_ref())
}

pub unsafe fn array_mut<'a, T>(pointer: *mut T, count: usize, what: &str) -> Result<&'a mut [T]> {
    Ok(array_start(pointer, count, what)?.as_mut())
}

fn array_start<T>(pointer: *mut T, count: usize, what: &str) -> Result<NonNull<[T]>> {
    if std::alloc::Layout::array::<T>(count).is_err() {
        return Err(SGR_BAD_ARGUMENT.because(format!("`{what}` cannot have {count} items")));
    }
    let start =
        if count == 0 { NonNull::dangling() } else { NonNull::new(pointer).ok_or_else(|| null(what))? };
    Ok(NonNull::slice_from_raw_parts(start, count))
}

/// Copies a struct that begins with its own size. Fields that an older host lacks are zero, which `T` must allow.
pub unsafe fn growing<T>(pointer: *const T, what: &str) -> Result<T> {
    const MAX_SIZE: usize = 4096;
    let size = *pointer.cast::<usize>().as_ref().ok_or_else(|| null(what))?;
    if !(size_of::<usize>()..=MAX_SIZE).contains(&size) || !size.is_multiple_of(align_of::<usize>()) {
        return Err(
            SGR_BAD_ARGUMENT.because(format!("`{what}.size` is {size}: set it to the struct's `sizeof`"))
        );
    }
    let (start, known) = (pointer.cast::<u8>(), size.min(size_of::<T>()));
    if array(start.add(known), size - known, what)?.iter().any(|&byte| byte != 0) {
        return Err(
            SGR_BAD_ARGUMENT.because(format!("`{what}` sets a field of a newer version of stategraph"))
        );
    }
    let mut copy = MaybeUninit::<T>::zeroed();
    start.copy_to_nonoverlapping(copy.as_mut_ptr().cast(), known);
    Ok(copy.assume_init())
}

/// Where a result goes. Make it before the work, so that a null pointer changes nothing.
pub struct Out<T>(Option<NonNull<T>>);

impl<T> Out<T> {
    pub unsafe fn required(pointer: *mut T, what: &str) -> Result<Self> {
        Ok(Self(Some(NonNull::new(pointer).ok_or_else(|| null(what))?)))
    }

    pub unsafe fn optional(pointer: *mut T) -> Self {
        Self(NonNull::new(pointer))
    }

    pub fn set(self, result: T) -> Result {
        if let Some(place) = self.0 {
            // SAFETY: whoever made this vouched for the pointer.
            unsafe { place.write(result) };
        }
        Ok(())
    }
}
