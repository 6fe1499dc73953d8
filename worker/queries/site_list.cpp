#include "worker/queries/site_list.hpp"

namespace visor {
namespace {

// Not std::tolower, which follows the game's locale.
char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

std::pair<std::string_view, std::uint32_t> location_of(const Site& site) {
    return {std::string_view(site.file).substr(site.file.find_last_of("/\\") + 1), site.line};
}

bool comes_before(const Snapshot& snapshot, SiteColumn column, const SiteStatistics& a, const SiteStatistics& b) {
    switch (column) {
        case SiteColumn::name:
            return std::ranges::lexicographical_compare(snapshot.site(a.site).title(), snapshot.site(b.site).title(),
                                                        {}, lower, lower);
        case SiteColumn::context:
            return a.context < b.context;
        case SiteColumn::count:
            return a.summary.count < b.summary.count;
        case SiteColumn::total:
            return a.summary.total < b.summary.total;
        case SiteColumn::self:
            return a.summary.self < b.summary.self;
        case SiteColumn::mean:
            return a.summary.mean() < b.summary.mean();
        case SiteColumn::min:
            return a.summary.min < b.summary.min;
        case SiteColumn::max:
            return a.summary.max < b.summary.max;
        case SiteColumn::draws:
            return a.work.draws < b.work.draws;
        case SiteColumn::dispatches:
            return a.work.dispatches < b.work.dispatches;
        case SiteColumn::barriers:
            return a.work.barriers < b.work.barriers;
        case SiteColumn::location:
            return location_of(snapshot.site(a.site)) < location_of(snapshot.site(b.site));
    }
    return false;
}

}  // namespace

bool holds_text(std::string_view whole, std::string_view part) {
    const auto same = [&](char a, char b) { return lower(a) == lower(b); };
    return part.empty() || std::search(whole.begin(), whole.end(), part.begin(), part.end(), same) != whole.end();
}

void filter_sites(std::vector<SiteStatistics>& list, const Snapshot& snapshot, std::string_view text) {
    if (text.empty()) return;
    std::erase_if(list, [&](const SiteStatistics& entry) {
        const Site& site = snapshot.site(entry.site);
        return !holds_text(site.title(), text) && !holds_text(location_of(site).first, text);
    });
}

void sort_sites(std::vector<SiteStatistics>& list, const Snapshot& snapshot, SiteColumn column, bool descending) {
    std::ranges::stable_sort(list, [&](const SiteStatistics& a, const SiteStatistics& b) {
        return descending ? comes_before(snapshot, column, b, a) : comes_before(snapshot, column, a, b);
    });
}

}  // namespace visor
