"""The certificates of a TLS cluster, which come from Dask's own configuration."""

from distributed import Security

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError


def security_for(address: str, role: str) -> Security:
    """`role` is "client" or "worker"."""
    if not address.startswith("tls://"):
        return Security()
    security = Security(require_encryption=True)
    files = security.get_tls_config_for_role(role)
    if not files["ca_file"] or not files["cert"]:
        text = message("cluster.needs_certificates", prefix="DASK_DISTRIBUTED__COMM__TLS__", role=role.upper())
        raise InputError(text)
    return security
