from django import template

register = template.Library()


@register.simple_block_tag
def capture(content: str) -> str:
    """`{% capture as name %}…{% endcapture %}`, for markup that goes into a translated sentence."""
    return content
