"""Which addresses are on the public internet."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# `is_global` passes these, and clouds serve their metadata from them.
_CLOUD_INTERNAL = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


def is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            address = IPv4Address(address.packed[-4:])
        elif (inner := address.ipv4_mapped or address.sixtofour) is not None:
            address = inner
        else:
            return address in _GLOBAL_UNICAST and address.is_global
    is_internal = any(address in network for network in _CLOUD_INTERNAL)
    return address.is_global and not address.is_multicast and not is_internal
