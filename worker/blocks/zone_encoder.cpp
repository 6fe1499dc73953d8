#include "worker/blocks/zone_encoder.hpp"

namespace visor {
namespace {

using zone_format::one_byte_limit;
using zone_format::two_byte_limit;

constexpr std::uint32_t slice_events = 4096;
constexpr std::size_t full_extras_bytes = std::size_t{256} << 10;
constexpr std::size_t first_slots = 16;
constexpr std::uint32_t code_mask = (1U << code_bits) - 1;

// A block that has more sites, or fewer zones for each, is decoded for its statistics instead: its
// summaries would rival its events in size. The sites past the limit share two entries of `totals_`.
constexpr std::uint32_t max_summaries = 1024;
constexpr std::uint32_t least_zones_per_summary = 32;
constexpr std::uint32_t least_events_for_outline = 1024;

// A slot's `local` has the site's place in its low half and its entry of `totals_` in the high one.
constexpr std::uint32_t place_in(std::uint32_t local) {
    return local & 0xFFFF;
}
constexpr std::uint32_t totals_in(std::uint32_t local) {
    return local >> 16;
}

void put_tag(std::uint8_t*& tags, std::uint32_t tag) {
    if (tag >= one_byte_limit) {
        tag -= one_byte_limit;
        *tags++ = static_cast<std::uint8_t>(one_byte_limit + (tag >> 8));
    }
    *tags++ = static_cast<std::uint8_t>(tag);
}

// Without a branch, since steps fall on either side of the limit at random.
void put_step(std::uint8_t*& steps, std::uint8_t*& low_steps, std::uint64_t step) {
    const std::uint64_t wide = step >= one_byte_limit ? 1 : 0;
    const std::uint64_t excess = step - one_byte_limit;
    *steps++ = static_cast<std::uint8_t>(step + (((excess >> 8) - excess) & -wide));
    *low_steps = static_cast<std::uint8_t>(excess);
    low_steps += wide;
}

}  // namespace

ZoneEncoder::ZoneEncoder(EncoderContext& context, TrackId track, Time start)
    : context_(context), track_(track), stack_(1), last_(start), start_(start), slots_(first_slots) {}

// Sites are numbered in order, so they fill long runs of slots. A search leaves such a run by a stride of its own.
inline ZoneEncoder::Slot* ZoneEncoder::find(Slot* slots, std::size_t mask, std::uint32_t begin_code) {
    for (std::size_t at = begin_code >> 2;; at += (begin_code * 0x9E3779B1U >> 15) | 1) {
        Slot* const slot = slots + (at & mask);
        if (slot->begin_code == begin_code || slot->begin_code == 0) return slot;
    }
}

// Returns how long it waited.
inline Time ZoneEncoder::count_inner_zone(OpenZone& zone, Time end, SiteTotals& totals) {
    const Time length = end - zone.start;
    const Time self = length - zone.not_self;
    totals.summary.add(length, self);
    OutlineStrip& outline = zone.outline;
    if (length > outline.longest) {
        if (outline.count == 0) outline.start = zone.start;
        outline.longest = length;
        outline.site = zone.site;
    }
    ++outline.count;
    outline.end = end;
    outline.busy += length;
    return self & totals.waiting_mask;
}

std::size_t ZoneEncoder::take(std::span<const Word> words, const TickLine& line) {
    // Room grows with the block: each of many fibers may take only two of a long run of words.
    const std::size_t most = std::min<std::size_t>({words.size(), events_ + 32, slice_events - events_ % slice_events});
    // Copies of the members, which a store of a byte would otherwise force the compiler to reload.
    std::uint8_t* tags = tags_.room(2 * most);
    std::uint8_t* steps = steps_.room(most);
    std::uint8_t* low_steps = low_steps_.room(most);
    const TickLine clock = line;
    Slot* const slots = slots_.data();
    const std::size_t mask = slots_.size() - 1;
    SiteTotals* const totals = totals_.data();
    OpenZone* top = &stack_[depth_];
    const OpenZone* const deepest = &stack_.back();
    Time last = last_;
    Time waited = 0;

    const Word* word = words.data();
    for (const Word* const stop = word + most; word != stop; ++word) {
        const std::uint32_t code = *word & code_mask;
        const Time time = clock.time_of(*word);
        const auto step = static_cast<std::uint64_t>(time - last);
        if (step >= two_byte_limit) break;
        if ((code & end_bit) != 0) {
            if (code != top->end_code) break;
            waited += count_inner_zone(*top, time, totals[totals_in(top->local)]);
            top[-1].not_self += time - top->start;
            --top;
            *tags++ = zone_format::end;
        } else {
            // No slot holds the head of another event.
            const Slot slot = *find(slots, mask, code);
            if (slot.begin_code == 0 || top == deepest) break;
            ++top;
            top->end_code = code | end_bit;
            top->local = slot.local;
            top->start = time;
            top->not_self = 0;
            top->site = site_of(code);
            put_tag(tags, zone_format::first_site + place_in(slot.local));
        }
        put_step(steps, low_steps, step);
        last = time;
    }

    const auto taken = static_cast<std::uint32_t>(word - words.data());
    tags_.commit(tags);
    steps_.commit(steps);
    low_steps_.commit(low_steps);
    depth_ = static_cast<std::uint32_t>(top - stack_.data());
    last_ = last;
    waited_ += waited;
    events_ += taken;
    if (taken > 0) finish_event();
    return taken;
}

bool ZoneEncoder::is_waiting(SiteId site) const {
    return raw(site) < context_.waiting_sites.size() && context_.waiting_sites[raw(site)];
}

std::uint32_t ZoneEncoder::local_of(SiteId site) {
    // The extra bit keeps the code of any site from being 0 or matching a word.
    const std::uint32_t code = site > SiteId::lost ? zone_of(site) : zone_of(site) | 1U << code_bits;
    Slot* const slot = find(slots_.data(), slots_.size() - 1, code);
    if (slot->begin_code != 0) return slot->local;

    const auto place = static_cast<std::uint32_t>(sites_.size());
    const std::uint32_t entry = place < max_summaries ? place : max_summaries + (is_waiting(site) ? 1 : 0);
    if (totals_.size() <= entry) totals_.resize(entry + 1);
    totals_[entry].waiting_mask = is_waiting(site) ? -1 : 0;
    sites_.push_back(site);
    const std::uint32_t local = entry << 16 | place;
    *slot = {code, local};
    if (sites_.size() * 2 > slots_.size()) {
        std::vector<Slot> larger(slots_.size() * 4);
        for (const Slot& old : slots_) {
            if (old.begin_code != 0) *find(larger.data(), larger.size() - 1, old.begin_code) = old;
        }
        slots_.swap(larger);
    }
    return local;
}

void ZoneEncoder::put_event(std::uint32_t tag, Time time) {
    std::uint8_t* tags = tags_.room(2);
    put_tag(tags, tag);
    tags_.commit(tags);
    const auto step = static_cast<std::uint64_t>(std::max(time, last_) - last_);
    if (step < two_byte_limit) {
        std::uint8_t* steps = steps_.room(1);
        std::uint8_t* low_steps = low_steps_.room(1);
        put_step(steps, low_steps, step);
        steps_.commit(steps);
        low_steps_.commit(low_steps);
    } else {
        steps_.byte(zone_format::long_step);
        extras_.number(step);
    }
    last_ = std::max(time, last_);
    ++events_;
}

void ZoneEncoder::finish_event() {
    if (events_ == zone_format::max_events || sites_.size() == zone_format::max_sites ||
        extras_.size() >= full_extras_bytes) {
        seal();
    } else if (events_ % slice_events == 0) {
        close_slice();
    }
}

void ZoneEncoder::begin(SiteId site, Time time) {
    const std::uint32_t local = local_of(site);
    put_event(zone_format::first_site + place_in(local), time);
    if (++depth_ == stack_.size()) stack_.emplace_back();
    OpenZone& zone = stack_[depth_];
    zone = {site > SiteId::lost ? zone_of(site) | end_bit : 0, local, last_, 0, site, zone.outline};
    finish_event();
}

Annotation& ZoneEncoder::annotation_at(std::uint32_t depth) {
    stack_[depth + 1].end_code = 0;
    if (annotations_.size() <= depth) annotations_.resize(depth + 1);
    return annotations_[depth];
}

void ZoneEncoder::end(Time time, ZoneState state) {
    OpenZone& zone = stack_[depth_];
    const std::uint32_t depth = --depth_;
    const Annotation none;
    const Annotation& annotation = depth < annotations_.size() ? annotations_[depth] : none;
    if (depth < inherited_) {
        inherited_ = depth;
        put_event(zone_format::end, time);
        const Zone edge = edge_zone(depth, last_, state);
        zone_format::write(edges_, edge, start_);
        if (state == ZoneState::whole) ++whole_edges_;
        if (state == ZoneState::whole && is_waiting(zone.site)) waited_ += edge.self;
    } else if (state == ZoneState::cut) {
        put_event(zone_format::cut_end, time);
        zone_format::write(extras_, annotation);
        has_cut_zones_ = true;
    } else {
        const bool annotated = annotation != none;
        put_event(annotated ? zone_format::annotated_end : zone_format::end, time);
        if (annotated) zone_format::write(extras_, annotation);
        waited_ += count_inner_zone(zone, last_, totals_[totals_in(zone.local)]);
    }
    stack_[depth].not_self += last_ - zone.start;
    if (depth < annotations_.size()) annotations_[depth] = {};
    finish_event();
}

void ZoneEncoder::exclude(TimeRange range) {
    const Time length = range.end - std::max(range.start, last_);
    if (depth_ == 0 || length <= 0) return;
    put_event(zone_format::exclusion, range.end);
    extras_.number(length);
    stack_[depth_].not_self += length;
    finish_event();
}

void ZoneEncoder::close_slice() {
    for (std::uint32_t depth = 0; depth + 1 < stack_.size(); ++depth) {
        OutlineStrip& strip = stack_[depth + 1].outline;
        if (strip.count == 0) continue;
        strip.depth = depth;
        zone_format::write(outline_, strip, start_);
        widest_strip_ = std::max(widest_strip_, strip.end - strip.start);
        strip = {};
    }
}

Zone ZoneEncoder::edge_zone(std::uint32_t depth, Time end, ZoneState state) const {
    const OpenZone& zone = stack_[depth + 1];
    const Time own_until = depth + 1 < depth_ ? stack_[depth + 2].start : end;
    return {zone.site,
            zone.start,
            end,
            own_until - zone.start - zone.not_self,
            depth,
            state,
            depth < annotations_.size() ? annotations_[depth] : Annotation{}};
}

BlockPtr ZoneEncoder::block(Time until, Compressor* compressor) const {
    const TimeRange range{start_, std::max(until, last_)};
    std::uint64_t inner_zones = 0;
    for (const SiteTotals& totals : totals_) {
        inner_zones += totals.summary.count;
    }

    ByteWriter out;
    out.room(edges_.size() + tags_.size() + steps_.size() + low_steps_.size() + extras_.size());
    ByteWriter section = edges_;
    for (std::uint32_t depth = 0; depth < depth_; ++depth) {
        zone_format::write(section, edge_zone(depth, range.end, ZoneState::open), start_);
    }
    out.section(section.bytes());

    section.clear();
    for (const SiteId site : sites_) {
        section.number(raw(site));
    }
    out.section(section.bytes());

    section.clear();
    if (sites_.size() <= max_summaries && sites_.size() * least_zones_per_summary <= inner_zones) {
        for (const SiteTotals& totals : totals_) {
            zone_format::write(section, totals.summary);
        }
    }
    out.section(section.bytes());

    // A tail's last slice is still open, and an outline cannot say that a zone is cut.
    const bool outlined = compressor != nullptr && events_ >= least_events_for_outline && !has_cut_zones_;
    out.number(outlined ? widest_strip_ : 0);
    out.section(outlined ? outline_.bytes() : ByteSpan());

    out.number(depth_at_start_);
    write_column(out, tags_.bytes(), Texture::repetitive, compressor);
    write_column(out, steps_.bytes(), Texture::skewed, compressor);
    write_column(out, low_steps_.bytes(), Texture::noise, compressor);
    write_column(out, extras_.bytes(), Texture::repetitive, compressor);
    return std::make_shared<const Block>(Series{BlockType::zones, raw(track_)}, range, inner_zones + whole_edges_,
                                         out.bytes());
}

void ZoneEncoder::seal(Time until) {
    close_slice();
    BlockPtr sealed = block(until, &context_.compressor);
    start_ = last_ = sealed->range().end;
    events_ = 0;
    depth_at_start_ = inherited_ = depth_;
    whole_edges_ = 0;
    has_cut_zones_ = false;
    widest_strip_ = 0;
    sites_.clear();
    std::ranges::fill(slots_, Slot{});
    totals_.clear();
    for (ByteWriter* bytes : {&edges_, &outline_, &tags_, &steps_, &low_steps_, &extras_}) {
        bytes->clear();
    }
    for (OpenZone& zone : stack_) {
        zone.end_code = 0;
    }
    stack_[0].not_self = 0;
    context_.emit(std::move(sealed));
}

void ZoneEncoder::shrink() {
    sites_ = std::vector<SiteId>();
    slots_ = std::vector<Slot>(first_slots);
    totals_ = std::vector<SiteTotals>();
    for (ByteWriter* bytes : {&edges_, &outline_, &tags_, &steps_, &low_steps_, &extras_}) {
        *bytes = ByteWriter();
    }
}

std::size_t ZoneEncoder::memory_bytes() const {
    std::size_t bytes = sizeof *this + stack_.capacity() * sizeof(OpenZone) + sites_.capacity() * sizeof(SiteId) +
                        slots_.capacity() * sizeof(Slot) + totals_.capacity() * sizeof(SiteTotals);
    for (const ByteWriter* column : {&edges_, &outline_, &tags_, &steps_, &low_steps_, &extras_}) {
        bytes += column->capacity();
    }
    return bytes;
}

}  // namespace visor
