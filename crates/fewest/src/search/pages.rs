//! Large zeroed arrays, booked against the memory limit and backed by huge pages where possible.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::memory::{Booking, size_text};
use super::watch::Watch;
use crate::{Limit, Stopped};

pub(crate) struct Pages<T> {
    map: MmapMut,
    bytes: usize,
    _booking: Booking,
    element: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub(crate) fn zeroed(length: u64, watch: &Watch<'_>) -> Result<Self, Stopped> {
        let bytes = length.saturating_mul(size_of::<T>() as u64);
        let refused = || {
            watch
                .stopped(Limit::Memory)
                .because(format!("{} more are needed", size_text(bytes as f64)))
        };
        let booking = watch.book(bytes).map_err(|_| refused())?;
        let bytes = usize::try_from(bytes).map_err(|_| refused())?;
        let map = MmapMut::map_anon(bytes.max(1)).map_err(|_| refused())?;
        // Random reads of a large table are bound by address translation. Refusal is harmless.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, bytes, _booking: booking, element: PhantomData })
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[..self.bytes])
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map[..self.bytes])
    }
}
