"""What is common in the text that programs validate. None of it is taken from any one target."""

BRACKETS = ("()", "[]", "{}", "<>")
QUOTES = "\"'`/"
SEPARATORS = ".,:-_/ +@"

TOKENS = (
    *("true", "false", "yes", "no", "on", "off", "null", "nil", "none", "auto", "all", "any"),
    *("default", "latest", "nan", "inf", "infinity", "alpha", "beta", "rc", "dev", "utc", "gmt"),
    *("am", "pm", "ms", "px", "kb", "mb", "and", "or", "not", "localhost", "admin", "root"),
    *("0x1", "0o1", "0b1", "e+1", "%20", "\\x41", "\\u0041", "&amp;", "http://", "https://"),
)

FORMATS = (
    *("2021-03-14", "2021/03/14", "14/03/2021", "03/14/2021", "14.03.2021", "20210314"),
    *("2021-03", "2021-W10", "2021-W10-7", "2021-073", "14 Mar 2021", "Sun", "Sunday", "March"),
    *("15:09", "15:09:26", "15:09:26.535", "3:09 PM", "+01:00", "1h30m", "P1D", "PT1H"),
    *("2021-03-14T15:09:26", "2021-03-14T15:09:26Z", "2021-03-14 15:09:26"),
    *("1.2", "1.2.3", "v1.2.3", "1,234.56", "1 234,56", "$1.00", "1/2", "1-2", "50%", "1x2"),
    *("192.0.2.1", "192.0.2.0/24", "192.0.2.1:80", "2001:db8::1", "::1", "00:00:5e:00:53:af"),
    *("example.org", "name@example.org", "https://example.org/a?b=c#d", "/a/b.c", "C:\\a\\b"),
    *("f81d4fae-7dec-41d0-a765-00a0c91e6bf6", "#1a2b3c", "#abc", "QUJD", "QQ==", "a=1", "a: 1"),
    *("+15555550100", "555-0100", "(555) 555-0100", "555-555-0100", "12345-6789", "AB-1234"),
    *("en-US", "en_US", "USD", "text/plain", "a_b", "a-b", "aB", "Ab Cd", "Abcdef1!xyZ2"),
)
