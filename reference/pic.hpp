#pragma once

#include "kassay/pic/antenna.hpp"
#include "kassay/pic/boundary.hpp"
#include "kassay/pic/diag.hpp"
#include "kassay/pic/exchange.hpp"
#include "kassay/pic/fields.hpp"
#include "kassay/pic/particles.hpp"
#include "kassay/pic/setup.hpp"
#include "kassay/pic/transform.hpp"
#include "reference/reference.hpp"

namespace kassay::reference {

Reference<PushPosition> push_position;
Reference<PushMomentum> push_momentum;
Reference<Gather> gather;
Reference<DepositCharge> deposit_charge;
Reference<DepositCurrent> deposit_current;
Reference<CellIndex> cell_index;
Reference<Sort> sort;
Reference<Permute> permute;

Reference<Erase> erase;
Reference<DivideByVolume> divide_by_volume;
Reference<Filter> filter;
Reference<PushRho> push_rho;
Reference<CorrectCurrents> correct_currents;
Reference<CorrectCurrentsComoving> correct_currents_comoving;
Reference<PushEb> push_eb;
Reference<PushEbComoving> push_eb_comoving;
Reference<PushPml> push_pml;
Reference<PushPmlComoving> push_pml_comoving;

Reference<Fft> fft;
Reference<InverseFft> ifft;
Reference<Hankel> hankel;
Reference<RtToPm> rt_to_pm;
Reference<PmToRt> pm_to_rt;

Reference<WrapParticles> wrap_particles;
Reference<ShiftSpectral> shift_spectral;
Reference<DampZ> damp_z;
Reference<DampPml> damp_pml;

Reference<Pack> pack;
Reference<ReplaceGuards> replace_guards;
Reference<AddGuards> add_guards;
Reference<RouteParticles> route_particles;
Reference<SplitParticles> split_particles;
Reference<MergeParticles> merge_particles;

Reference<AddCharge> add_charge;
Reference<AddCurrent> add_current;

Reference<ExtractArray> extract_array;
Reference<ExtractParticles> extract_particles;
Reference<ExtractSlice> extract_slice;

Reference<HankelMatrices> hankel_matrices;
Reference<ModifiedKz> modified_kz;
Reference<PsatdCoefficients> psatd_coefficients;
Reference<CellVolumes> cell_volumes;
Reference<FilterTables> filter_tables;
Reference<DampingProfiles> damping_profiles;
Reference<GuardCells> guard_cells;

}  // namespace kassay::reference
