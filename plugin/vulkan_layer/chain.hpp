// Searches of a Vulkan structure's pNext chain.
#pragma once

#include <volk.h>
#include <vulkan/vk_layer.h>

namespace visor::layer {

// Null if there is none.
template <typename Struct>
const Struct* find_in_chain(const void* chain, VkStructureType type) {
    const auto* each = static_cast<const VkBaseInStructure*>(chain);
    while (each != nullptr && each->sType != type) {
        each = each->pNext;
    }
    return reinterpret_cast<const Struct*>(each);
}

// One of the structures that the loader adds to a create call. Layers are meant to write to them.
template <typename Struct>
Struct* find_loader_info(const void* chain, VkStructureType type, VkLayerFunction function) {
    const auto* found = find_in_chain<Struct>(chain, type);
    while (found != nullptr && found->function != function) {
        found = find_in_chain<Struct>(found->pNext, type);
    }
    return const_cast<Struct*>(found);
}

}  // namespace visor::layer
