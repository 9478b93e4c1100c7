"""Settings. Each comes from a `GX_*` variable, else from what is stored, else from config.toml."""

import tomllib
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

from pydantic import Field, PrivateAttr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from graph_explorer.home.setting_values import STORED_FILE, SettingValues
from graph_explorer.messages import joined, message
from graph_explorer.messages.validation import reason_of
from graph_explorer.model.decoding import decode_unicode
from graph_explorer.model.errors import InputError, suggestion


def split_at_commas(text: str) -> list[str]:
    return [each.strip() for each in text.split(",") if each.strip()]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GX_", env_ignore_empty=True, frozen=True, allow_inf_nan=False)

    browser: Path | None = Field(default=None, description="The path of a Chromium")
    allow_hosts: Annotated[tuple[str, ...], NoDecode] = Field(
        default=(), description="Private names, addresses or ranges that may be fetched, separated by commas"
    )
    proxy: str | None = Field(default=None, description="One HTTP or SOCKS5 proxy for all traffic to the outside")
    concurrency: int = Field(
        default=8,
        ge=1,
        le=256,
        description="Tasks of a run at one time. Unless it is set, a run starts with this many and follows the load",
    )
    per_host: int = Field(
        default=2,
        ge=1,
        le=256,
        description="Pages of one host at one time. Unless it is set, pages that only wait do not count",
    )
    delay_s: float = Field(default=1.0, ge=0, description="The least pause between two pages of one host")
    login_delay_s: float = Field(default=5.0, ge=0, description="The same, on a site where the profile has a login")
    dns_server: str | None = Field(default=None, description="`address[:port]` to ask instead of the system's")
    challenge_wait_s: float = Field(
        default=120, ge=0, le=86_400, description="How long a search waits for you to answer a challenge; 0 never asks"
    )
    notify: str = Field(
        default="", repr=False, description="Apprise addresses that every watch notifies, separated by spaces"
    )
    entity_model: str = Field(default="", description="The name or folder of another named-entity model")
    ocr: bool = Field(default=True, description="Read scans and images by OCR")
    ocr_languages: str = Field(
        default="", description="The languages of scans, such as `de,fr`; without it, each page's is worked out"
    )
    auto_install: bool = Field(default=True, description="Download the OCR program and the names model at first need")
    package_channel: str = Field(
        default="conda-forge", description="The conda channel that they come from, or the address of its mirror"
    )
    model: str | None = Field(default=None, description="Echo's model, as `provider:name`")
    model_url: str | None = Field(default=None, description="The base address of an OpenAI-compatible server")
    echo_max_steps: int = Field(default=30, ge=1, description="The most model requests in one turn of Echo")
    echo_max_tokens: int = Field(default=500_000, ge=1, description="The most tokens in one turn of Echo")
    _values: SettingValues = PrivateAttr(default_factory=SettingValues)

    @field_validator("allow_hosts", mode="before")
    @classmethod
    def _split_at_commas(cls, value: Any) -> Any:
        return split_at_commas(value) if isinstance(value, str) else value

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
    def values(self) -> SettingValues:
        """Any setting by its name, with its origin. Keys and the settings of enrichers are only here."""
        return self._values


def load_settings(config_file: Path) -> Settings:
    data = config_file.read_bytes() if config_file.exists() else b""
    try:
        written = tomllib.loads(decode_unicode(data, str(config_file)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(message("setting.not_toml", file=config_file, problem=error)) from error
    as_text = {
        name: ", ".join(map(str, each)) if isinstance(each, list) else str(each) for name, each in written.items()
    }
    values = SettingValues(config_file.with_name(STORED_FILE), as_text)
    of_enrichers = {name: written.pop(name) for name in written.keys() - Settings.model_fields.keys()}
    if of_enrichers:
        _check_declared(of_enrichers, config_file)
    try:
        given: dict[str, Any] = {name: each for name, each in values.stored().items() if name in Settings.model_fields}
        settings = Settings(**written | given)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        raise InputError(
            message(
                "setting.invalid",
                variable=f"GX_{name.upper()}",
                name=name,
                file=config_file,
                problem=reason_of(problem),
            )
        ) from None
    settings._values = values
    return settings


def _check_declared(written: dict[str, Any], config_file: Path) -> None:
    """A misspelt `proxy` must stop every command, so a name passes only if an enricher declares it.

    The enrichers lie above this package. They are loaded by name, and only when config.toml has such a line.
    """
    declared, problems = resolve_name("graph_explorer.runs.catalogue:declared_settings")()
    for name, value in written.items():
        if name not in declared:
            hint = suggestion(name, [*Settings.model_fields, *declared])
            raise InputError(joined(message("setting.unknown_in_file", file=config_file, name=name), hint, *problems))
        if not isinstance(value, str):
            raise InputError(message("setting.not_text", file=config_file, name=name))
