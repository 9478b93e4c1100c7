"""Settings. Each comes from a `GX_*` variable, else from config.toml in the app folder."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from graph_explorer.model.decoding import decode_unicode
from graph_explorer.model.errors import InputError, did_you_mean


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GX_", env_ignore_empty=True, frozen=True, allow_inf_nan=False)

    browser: Path | None = Field(default=None, description="The path of a Chromium")
    allow_hosts: Annotated[tuple[str, ...], NoDecode] = Field(
        default=(), description="Private names, addresses or ranges that may be fetched, separated by commas"
    )
    proxy: str | None = Field(default=None, description="One HTTP or SOCKS5 proxy for all traffic to the outside")
    concurrency: int = Field(default=8, ge=1, le=256, description="Tasks of a run at one time")
    per_host: int = Field(default=2, ge=1, le=256, description="Pages of one host at one time")
    delay_s: float = Field(default=1.0, ge=0, description="The least pause between two pages of one host")
    login_delay_s: float = Field(default=5.0, ge=0, description="The same, on a site where the profile has a login")
    dns_server: str | None = Field(default=None, description="`address[:port]` to ask instead of the system's")
    rdap_url: str = Field(default="https://rdap.org", description="The base address of RDAP look-ups")
    crtsh_url: str = Field(default="https://crt.sh", description="The base address of certificate searches")
    wayback_url: str = Field(default="https://web.archive.org", description="The base address of the Wayback Machine")
    challenge_wait_s: float = Field(
        default=120, ge=0, le=86_400, description="How long a search waits for you to answer a challenge; 0 never asks"
    )
    brave_api_key: SecretStr | None = Field(default=None, description="Your key for the search engine `brave_api`")
    entity_model: str = Field(default="", description="The name or folder of another named-entity model")
    model: str | None = Field(default=None, description="Echo's model, as `provider:name`")
    model_url: str | None = Field(default=None, description="The base address of an OpenAI-compatible server")
    echo_max_steps: int = Field(default=30, ge=1, description="The most model requests in one turn of Echo")
    echo_max_tokens: int = Field(default=500_000, ge=1, description="The most tokens in one turn of Echo")

    @field_validator("allow_hosts", mode="before")
    @classmethod
    def _split_at_commas(cls, value: Any) -> Any:
        return [each.strip() for each in value.split(",") if each.strip()] if isinstance(value, str) else value

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @property
    def api_keys(self) -> dict[str, str]:
        """The keys that have a value, by the name of their setting."""
        keys = {name: value.get_secret_value().strip() for name, value in self if isinstance(value, SecretStr)}
        return {name: key for name, key in keys.items() if key}

    @property
    def services(self) -> dict[str, str]:
        addresses = {"rdap": self.rdap_url, "crtsh": self.crtsh_url, "wayback": self.wayback_url}
        return {name: address.rstrip("/") for name, address in addresses.items()}


def load_settings(config_file: Path) -> Settings:
    data = config_file.read_bytes() if config_file.exists() else b""
    try:
        written = tomllib.loads(decode_unicode(data, str(config_file)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{config_file} is not valid TOML: {error}") from error
    for name in written.keys() - Settings.model_fields.keys():
        raise InputError(f"{config_file}: there is no setting {name!r}.{did_you_mean(name, Settings.model_fields)}")
    try:
        return Settings(**written)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        raise InputError(f"GX_{name.upper()}, or {name} in {config_file}: {problem['msg']}.") from None
